//go:build race

package execute

import "runtime"

func raceReports() int { return runtime.RaceErrors() }
