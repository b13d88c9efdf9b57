package build

import (
	"cmp"
	"fmt"
	goversion "go/version"
)

// oldestDefaults is the first Go release whose default timers work in virtual time.
const oldestDefaults = "go1.23"

// keepGodebug carries the checkout's GODEBUG settings over to the host module, except for settings that break virtual time.
func (c *checkout) keepGodebug() {
	defaults := cmp.Or(c.godebug["default"], goversion.Lang("go"+cmp.Or(c.goVersion, impliedGo)))
	if goversion.Compare(defaults, oldestDefaults) < 0 {
		c.warnings = append(c.warnings, fmt.Sprintf("the checkout has the GODEBUG defaults of %s, but virtual time needs the defaults of %s, so those are used", defaults, oldestDefaults))
		defaults = oldestDefaults
	}
	c.godebug["default"] = defaults
	const timers = "asynctimerchan"
	if value := c.godebug[timers]; value != "" && value != "0" {
		c.warnings = append(c.warnings, fmt.Sprintf("the checkout is tested without its godebug line %s=%s, because that setting breaks virtual time", timers, value))
		delete(c.godebug, timers)
	}
}
