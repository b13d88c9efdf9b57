package test

import (
	"flag"

	_ "pgregory.net/rapid" // This import defines the flag -rapid.seed.
)

// SeedRapid gives rapid a fixed seed. Call it from init, so that -rapid.seed still overrides it.
func SeedRapid() {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
}
