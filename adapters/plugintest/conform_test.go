package plugintest_test

import (
	"testing"

	"github.com/queueconform/queueconform/adapters/plugintest"
)

// suite says what to check. The zero value checks the default plugins of Kubernetes.
// To check your own plugin, set Plugins, and declare the labels and resources that the plugin reads.
var suite = plugintest.Suite{}

func TestConform(t *testing.T) { plugintest.Check(t, suite) }

func FuzzConform(f *testing.F) { plugintest.Fuzz(f, suite) }
