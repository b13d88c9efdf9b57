package impl_test

import (
	"testing"

	"github.com/queueconform/queueconform/adapters/impl"
	"github.com/queueconform/queueconform/fuzz"
	"github.com/queueconform/queueconform/props"
)

func TestConform(t *testing.T) {
	props.Check(t, impl.Target(), props.AllFeatures(), props.Concurrent())
}

func FuzzConform(f *testing.F) {
	fuzz.Run(f, impl.Target(), props.AllFeatures(), props.Concurrent())
}
