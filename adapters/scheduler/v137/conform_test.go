package v137_test

import (
	"testing"

	v137 "github.com/queueconform/queueconform/adapters/scheduler/v137"
	"github.com/queueconform/queueconform/fuzz"
	"github.com/queueconform/queueconform/props"
)

func TestConform(t *testing.T) { props.Check(t, v137.Target()) }

func FuzzConform(f *testing.F) { fuzz.Run(f, v137.Target()) }
