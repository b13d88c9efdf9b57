//go:build race

package driver

import "runtime"

const raceDetector = true

func raceReports() int { return runtime.RaceErrors() }
