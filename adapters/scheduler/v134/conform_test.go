package v134_test

import (
	"testing"

	v134 "github.com/queueconform/queueconform/adapters/scheduler/v134"
	"github.com/queueconform/queueconform/fuzz"
	"github.com/queueconform/queueconform/props"
)

func TestConform(t *testing.T) { props.Check(t, v134.Target()) }

func FuzzConform(f *testing.F) { fuzz.Run(f, v134.Target()) }
