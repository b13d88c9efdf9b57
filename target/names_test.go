package target_test

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/queueconform/queueconform/target"
)

func TestNamesAndKeys(t *testing.T) {
	for name, want := range map[string]string{"a": "default/a", "other/a": "other/a"} {
		key := target.KeyOf(name)
		if back := target.NameOf(&metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name}); key.String() != want || back != name {
			t.Errorf("%s became %s, and then %s", name, key, back)
		}
	}
}
