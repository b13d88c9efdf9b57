package worker

import (
	"fmt"
	"io"
	"os"
)

// link is a worker's end of its connection to the supervisor.
type link struct {
	mode              string
	requests, replies *os.File
}

// supervisor is connected before the test's own code runs, since that may hang or start processes.
var supervisor = connect()

// Wanted reports whether this process was started as a worker.
func Wanted() bool { return supervisor.mode == serveMode || supervisor.mode == helloMode }

func connect() link {
	mode := os.Getenv(modeEnv)
	if mode == "" {
		return link{}
	}
	var requests, replies uintptr
	if _, err := fmt.Sscan(os.Getenv(pipesEnv), &requests, &replies); err != nil {
		fmt.Fprintf(os.Stderr, "%s is set, but %s names no pipes: %v\n", modeEnv, pipesEnv, err)
		os.Exit(1)
	}
	_ = os.Unsetenv(modeEnv) // A worker's children are no workers.
	go dieWith(os.Stdin)
	return link{mode, inherit(requests, "requests"), inherit(replies, "replies")}
}

// dieWith waits on a pipe that nobody writes to, and that closes however the supervisor ends.
func dieWith(lifeline io.Reader) {
	if _, err := io.Copy(io.Discard, lifeline); err == nil {
		killGroup(os.Getpid())
	}
}
