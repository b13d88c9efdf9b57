package worker

import (
	"os"
	"os/exec"
	"syscall"
)

// detach gives cmd its own process group and passes it two pipes. It returns the pipes' handles in the child.
func detach(cmd *exec.Cmd, requests, replies *os.File) (uintptr, uintptr) {
	handles := []syscall.Handle{syscall.Handle(requests.Fd()), syscall.Handle(replies.Fd())}
	for _, handle := range handles {
		// If this fails, starting the process fails too and reports the error.
		_ = syscall.SetHandleInformation(handle, syscall.HANDLE_FLAG_INHERIT, syscall.HANDLE_FLAG_INHERIT)
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP, AdditionalInheritedHandles: handles}
	return requests.Fd(), replies.Fd()
}

// inherit opens a handle that conform passed, and keeps this process's children from inheriting it.
func inherit(handle uintptr, name string) *os.File {
	syscall.CloseOnExec(syscall.Handle(handle))
	return os.NewFile(handle, name)
}

// killGroup ends this process if leader is its id. Windows cannot kill a process group.
func killGroup(leader int) {
	if leader == os.Getpid() {
		os.Exit(1)
	}
}

// killedFromOutside is always false, since Windows cannot tell. The trace will not reproduce a kill, so it is still not a finding.
func killedFromOutside(*os.ProcessState) bool { return false }
