package plugintest

import "github.com/queueconform/queueconform/target"

// rules are checked in this order. After changing the list, run this package's tests with -update to rewrite rules.json.
var rules = target.Rules(
	wakeRule,
)
