// Package faulty stands for a user's package. Its queue has the bug that $BUG names.
package faulty

import (
	"cmp"
	"log"
	"os"
	"testing"

	"github.com/queueconform/queueconform/fuzz"
	"github.com/queueconform/queueconform/props"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/test/faulty"
)

func queue(tb testing.TB) target.Target {
	switch os.Getenv("BUG") {
	case "nil":
		return target.Target{}
	case "complaint":
		return faulty.Calling(func() { tb.Error("the fake client is out of step") })
	case "shared":
		return sharingAGauge()
	case "custom":
		tgt := faulty.Wrap(func(q faulty.Correct) target.Queue { return stepper{q} })
		tgt.Steps = []target.Step{{Form: "node n1|n2", Neutral: true}}
		return tgt
	case "killed":
		return faulty.Calling(func() {
			self, _ := os.FindProcess(os.Getpid())
			_ = self.Kill()
		})
	}
	return faulty.Target(faulty.Bug(os.Getenv("BUG")))
}

// A user's package may read its own files during initialization, in any of the fuzzer's processes.
var _ = needFile()

func needFile() os.FileInfo {
	info, err := os.Stat(cmp.Or(os.Getenv("NEEDS"), "."))
	if err != nil {
		log.Fatal(err)
	}
	return info
}

func options() []props.Option {
	if dir := os.Getenv("KNOWN"); dir != "" {
		return []props.Option{props.KnownDir(dir)}
	}
	return nil
}

func TestConform(t *testing.T) {
	t.Parallel()
	props.Check(t, queue(t), options()...)
}

func TestSecond(t *testing.T) {
	if os.Getenv("SECOND") != "" {
		t.Parallel()
		props.Check(t, queue(t))
	}
}

func FuzzConform(f *testing.F) { fuzz.Run(f, queue(f), options()...) }
