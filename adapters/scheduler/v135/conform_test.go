package v135_test

import (
	"testing"

	v135 "github.com/queueconform/queueconform/adapters/scheduler/v135"
	"github.com/queueconform/queueconform/fuzz"
	"github.com/queueconform/queueconform/props"
)

func TestConform(t *testing.T) { props.Check(t, v135.Target()) }

func FuzzConform(f *testing.F) { fuzz.Run(f, v135.Target()) }
