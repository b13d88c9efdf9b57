package build

import (
	"cmp"
	"fmt"
	goversion "go/version"
)

// oldestDefaults is the first Go whose timers work in virtual time.
const oldestDefaults = "go1.23"

// keepGodebug makes the checkout's GODEBUG settings hold in a module whose go line is newer, as far as virtual time allows.
func (c *checkout) keepGodebug() {
	defaults := cmp.Or(c.godebug["default"], goversion.Lang("go"+cmp.Or(c.goVersion, impliedGo)))
	if goversion.Compare(defaults, oldestDefaults) < 0 {
		c.warnings = append(c.warnings, fmt.Sprintf("the checkout has the GODEBUG defaults of %s, but is tested with those of %s, which virtual time needs", defaults, oldestDefaults))
		defaults = oldestDefaults
	}
	c.godebug["default"] = defaults
	const timers = "asynctimerchan"
	if value := c.godebug[timers]; value != "" && value != "0" {
		c.warnings = append(c.warnings, fmt.Sprintf("the checkout is tested without its godebug line %s=%s, with which virtual time does not work", timers, value))
		delete(c.godebug, timers)
	}
}
