package v136_test

import (
	"testing"

	v136 "github.com/queueconform/queueconform/adapters/scheduler/v136"
	"github.com/queueconform/queueconform/fuzz"
	"github.com/queueconform/queueconform/props"
)

func TestConform(t *testing.T) { props.Check(t, v136.Target()) }

func FuzzConform(f *testing.F) { fuzz.Run(f, v136.Target()) }
