//go:build !race

package interleave

func unseen(f func()) { f() }

func (*stop) handOver() {}
func (*stop) takeOver() {}
