package kueuetest_test

import (
	"testing"

	"github.com/queueconform/queueconform/adapters/kueuetest"
)

// suite says what to check. The zero value checks Kueue itself.
// To check your own quota set-up, set Objects to the YAML of your flavors, cohorts and queues.
var suite = kueuetest.Suite{}

func TestConform(t *testing.T) { kueuetest.Check(t, suite) }

func FuzzConform(f *testing.F) { kueuetest.Fuzz(f, suite) }
