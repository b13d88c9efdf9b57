//go:build !race

package run

func raceReports() int { return 0 }
