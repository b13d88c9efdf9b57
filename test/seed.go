package test

import (
	"flag"

	_ "pgregory.net/rapid" // It defines the flag.
)

// SeedRapid gives rapid a fixed seed. Call it from init, so that -rapid.seed still overrides it.
func SeedRapid() {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
}
