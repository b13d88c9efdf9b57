package conformance

import (
	"testing"

	"github.com/queueconform/queueconform/fuzz"
	"github.com/queueconform/queueconform/props"
)

func TestConform(t *testing.T) { props.Check(t, suite{}.target()) }

func FuzzConform(f *testing.F) { fuzz.Run(f, suite{}.target()) }
