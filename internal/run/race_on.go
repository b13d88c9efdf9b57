//go:build race

package run

import "runtime"

func raceReports() int { return runtime.RaceErrors() }
