//go:build !unix

package test

import "time"

func cpuTime() time.Duration { return 0 }
