package v138_test

import (
	"testing"

	v138 "github.com/queueconform/queueconform/adapters/scheduler/v138"
	"github.com/queueconform/queueconform/fuzz"
	"github.com/queueconform/queueconform/props"
)

func TestConform(t *testing.T) { props.Check(t, v138.Target()) }

func FuzzConform(f *testing.F) { fuzz.Run(f, v138.Target()) }
