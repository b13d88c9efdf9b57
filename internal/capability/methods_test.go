package capability_test

import (
	"strings"
	"testing"

	v1 "k8s.io/api/core/v1"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/target"
)

// realQueue happens to have methods with the same names as the suite's optional interfaces.
type realQueue struct{}

func (*realQueue) List() []string            { return nil }
func (*realQueue) Restart() error            { return nil }
func (*realQueue) Update(_, _ *v1.Pod) error { return nil }

type (
	pointerLister struct{ target.Queue }
	wrongUpdater  struct{ target.Queue }
	wrongShelver  struct{ target.Queue }
	halfGrouper   struct{ target.Queue }
	gaugeReader   struct{}
	embedsReader  struct {
		target.Queue
		gaugeReader
	}
	embedsPointer struct {
		target.Queue
		*realQueue
	}
	embedsValue struct {
		target.Queue
		realQueue
	}
	shadowsUpdate struct{ embedsPointer }
)

func (*pointerLister) List() []target.Member     { return nil }
func (wrongUpdater) Update(*v1.Pod) error        { return nil }
func (wrongShelver) Shelved(*v1.Pod) bool        { return false }
func (halfGrouper) AddGroup(string, int32) error { return nil }
func (*gaugeReader) Pending() []target.Reading   { return nil }
func (*shadowsUpdate) Update(_, _ *v1.Pod) error { return nil }

func TestAnInterfaceThatIsNearlyImplementedIsRefused(t *testing.T) {
	for want, q := range map[string]target.Queue{
		"method List has a pointer receiver":                       pointerLister{},
		"method Pending has a pointer receiver":                    embedsReader{},
		"method Update has a pointer receiver":                     shadowsUpdate{},
		"method Update is a func(*v1.Pod) error, but target.Updat": &wrongUpdater{},
		"method Shelved is a func(*v1.Pod) bool":                   wrongShelver{},
		"has the AddGroup method but not the DeleteGroup method":   halfGrouper{},
	} {
		if _, err := capability.Of(target.Target{}, q); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%T: want %q, got %v", q, want, err)
		}
	}
}

func TestTheMethodsOfAnEmbeddedQueueAreNotRefused(t *testing.T) {
	for _, q := range []target.Queue{embedsPointer{}, &embedsPointer{}, embedsValue{}, &embedsValue{}, &shadowsUpdate{}, &pointerLister{}, &embedsReader{}} {
		if _, err := capability.Of(target.Target{}, q); err != nil {
			t.Errorf("%T: %v", q, err)
		}
	}
}
