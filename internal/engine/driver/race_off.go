//go:build !race

package driver

const raceDetector = false

func raceReports() int { return 0 }
