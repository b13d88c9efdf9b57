//go:build !race

package execute

func raceReports() int { return 0 }
