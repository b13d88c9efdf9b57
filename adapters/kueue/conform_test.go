package kueue_test

import (
	"testing"

	"github.com/queueconform/queueconform/adapters/kueue"
	"github.com/queueconform/queueconform/fuzz"
	"github.com/queueconform/queueconform/props"
)

func TestConform(t *testing.T) { props.Check(t, kueue.Target()) }

func FuzzConform(f *testing.F) { fuzz.Run(f, kueue.Target()) }
