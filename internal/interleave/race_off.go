//go:build !race

package interleave

func hideSync(f func()) { f() }

func (*stop) handOver() {}
func (*stop) takeOver() {}

// RaceReports returns zero, since this build has no race detector.
func RaceReports() int { return 0 }
