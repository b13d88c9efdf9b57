package worker

import (
	"os"
	"os/exec"
	"syscall"
)

// detach makes a command lead a process group, and returns the handles under which it gets two pipes.
func detach(cmd *exec.Cmd, requests, replies *os.File) (uintptr, uintptr) {
	handles := []syscall.Handle{syscall.Handle(requests.Fd()), syscall.Handle(replies.Fd())}
	for _, handle := range handles {
		// Should this fail, so does the start.
		_ = syscall.SetHandleInformation(handle, syscall.HANDLE_FLAG_INHERIT, syscall.HANDLE_FLAG_INHERIT)
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP, AdditionalInheritedHandles: handles}
	return requests.Fd(), replies.Fd()
}

// inherit opens a handle, and keeps it from this process's children.
func inherit(handle uintptr, name string) *os.File {
	syscall.CloseOnExec(syscall.Handle(handle))
	return os.NewFile(handle, name)
}

// killGroup ends this process if it is the leader. Windows cannot kill a group.
func killGroup(leader int) {
	if leader == os.Getpid() {
		os.Exit(1)
	}
}

// killedFromOutside cannot tell on Windows. Such a death does not recur, so it is no finding there either.
func killedFromOutside(*os.ProcessState) bool { return false }
