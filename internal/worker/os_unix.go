//go:build unix

package worker

import (
	"os"
	"os/exec"
	"slices"
	"syscall"
)

// detach gives cmd its own process group and passes it two pipes. It returns the pipes' file descriptors in the child.
func detach(cmd *exec.Cmd, requests, replies *os.File) (uintptr, uintptr) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.ExtraFiles = []*os.File{requests, replies}
	return 3, 4
}

// inherit opens a file descriptor that conform passed, and keeps this process's children from inheriting it.
func inherit(fd uintptr, name string) *os.File {
	syscall.CloseOnExec(int(fd))
	return os.NewFile(fd, name)
}

// killGroup kills a process group. It ignores the error, which can only mean that the group has already ended.
func killGroup(leader int) { _ = syscall.Kill(-leader, syscall.SIGKILL) }

// killedFromOutside reports whether a process ended by a signal that a bug in its own code would not raise, such as SIGKILL.
func killedFromOutside(state *os.ProcessState) bool {
	status := state.Sys().(syscall.WaitStatus)
	outside := []syscall.Signal{syscall.SIGKILL, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP}
	return status.Signaled() && slices.Contains(outside, status.Signal())
}
