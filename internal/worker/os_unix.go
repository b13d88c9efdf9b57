//go:build unix

package worker

import (
	"os"
	"os/exec"
	"slices"
	"syscall"
)

// detach makes a command lead a process group, and returns the descriptors under which it gets two pipes.
func detach(cmd *exec.Cmd, requests, replies *os.File) (uintptr, uintptr) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.ExtraFiles = []*os.File{requests, replies}
	return 3, 4
}

// inherit opens a descriptor, and keeps it from this process's children.
func inherit(fd uintptr, name string) *os.File {
	syscall.CloseOnExec(int(fd))
	return os.NewFile(fd, name)
}

// killGroup can fail only if the group has gone.
func killGroup(leader int) { _ = syscall.Kill(-leader, syscall.SIGKILL) }

// killedFromOutside reports whether a process ended by a signal that no fault in its code raises.
func killedFromOutside(state *os.ProcessState) bool {
	status := state.Sys().(syscall.WaitStatus)
	outside := []syscall.Signal{syscall.SIGKILL, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP}
	return status.Signaled() && slices.Contains(outside, status.Signal())
}
