// Package seeded gives rapid a fixed seed in the tests that import it. -rapid.seed still overrides it.
package seeded

import (
	"flag"

	_ "pgregory.net/rapid" // It defines the flag.
)

func init() {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
}
