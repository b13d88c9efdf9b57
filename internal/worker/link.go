package worker

import (
	"fmt"
	"io"
	"os"
)

// link is a worker's end of its connection to the supervisor, the conform process that started it.
type link struct {
	mode              string
	requests, replies *os.File
}

// supervisor is connected at start-up, because the test's own code may hang, or start child processes that would inherit the pipes.
var supervisor = connect()

// IsWorker reports whether this process was started as a worker.
func IsWorker() bool { return supervisor.mode == serveMode || supervisor.mode == helloMode }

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
	_ = os.Unsetenv(modeEnv) // A child process of a worker must not act as a worker.
	go dieWith(os.Stdin)
	return link{mode, inherit(requests, "requests"), inherit(replies, "replies")}
}

// dieWith kills this worker's process group once conform has ended. conform holds the pipe open, and never writes to it.
func dieWith(lifeline io.Reader) {
	if _, err := io.Copy(io.Discard, lifeline); err == nil {
		killGroup(os.Getpid())
	}
}
