package worker

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"time"
)

// Command says how to start a target's test binary.
type Command struct {
	Path, Dir string
	Args, Env []string
	// Scratch is a folder for what it prints, its journal and its coverage profile.
	Scratch string
}

// With returns the command with more arguments.
func (c Command) With(args ...string) Command {
	c.Args = slices.Concat(c.Args, args)
	return c
}

const (
	// stopLimit is how long a worker has to end by itself.
	stopLimit = 10 * time.Second
	// pipeLimit is how long the pipes of a dead worker stay open. A child that left its group may hold them for ever.
	pipeLimit = 2 * time.Second
)

// process is one running worker.
type process struct {
	cmd               *exec.Cmd
	requests, replies *os.File
	decoder           *json.Decoder
	output            *output
	// lifeline is only held open: see [dieWith].
	lifeline io.Closer
	// kill ends the process and its group, and then exited is closed.
	kill   context.CancelFunc
	exited chan struct{}
}

// start starts a process, which is killed when ctx is done.
func start(ctx context.Context, c Command, mode string, env ...string) (*process, error) {
	p := &process{exited: make(chan struct{})}
	ctx, p.kill = context.WithCancel(ctx)
	p.cmd = exec.CommandContext(ctx, c.Path, c.With("-test.timeout=0").Args...)
	p.cmd.Dir = c.Dir
	p.cmd.Env = slices.Concat(p.cmd.Environ(), c.Env, env, []string{modeEnv + "=" + mode})
	if err := p.launch(c.Scratch); err != nil {
		p.release()
		return nil, fmt.Errorf("cannot start its test binary: %w\n"+
			"the binary must be built for this machine, and TMPDIR and QUEUECONFORM_CACHE must be folders with room that programs may run from", err)
	}
	go func() {
		_ = p.cmd.Wait() // The process's state says more.
		killGroup(p.cmd.Process.Pid)
		time.AfterFunc(pipeLimit, p.closePipes)
		close(p.exited)
	}()
	return p, nil
}

func (p *process) launch(scratch string) (err error) {
	if p.output, err = newOutput(scratch); err != nil {
		return err
	}
	p.cmd.Stdout, p.cmd.Stderr = p.output.file, p.output.file
	theirRequests, requests, requestsErr := os.Pipe()
	replies, theirReplies, repliesErr := os.Pipe()
	defer closeAll(theirRequests, theirReplies)
	p.requests, p.replies, p.decoder = requests, replies, json.NewDecoder(replies)
	if err := errors.Join(requestsErr, repliesErr); err != nil {
		return err
	}
	in, out := detach(p.cmd, theirRequests, theirReplies)
	p.cmd.Env = append(p.cmd.Env, fmt.Sprintf("%s=%d %d", pipesEnv, in, out))
	if p.lifeline, err = p.cmd.StdinPipe(); err != nil {
		return err
	}
	return p.cmd.Start()
}

// closeAll is for files that hold nothing unwritten, and that may be nil or closed.
func closeAll(files ...*os.File) {
	for _, file := range files {
		_ = file.Close()
	}
}

func (p *process) closePipes() { closeAll(p.requests, p.replies) }

func (p *process) release() {
	p.kill()
	p.closePipes()
	if p.output != nil {
		p.output.remove()
	}
}

// interrupt asks the process to end. Where there is no such signal, it is killed a moment later anyway.
func (p *process) interrupt() { _ = p.cmd.Process.Signal(os.Interrupt) }

// errEnded says that a worker has no more to say.
var errEnded = errors.New("the worker has ended")

// receive returns the next message.
func receive[M Hello | reply](p *process) (message M, err error) {
	err = p.decoder.Decode(&message)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, os.ErrClosed) {
		return message, errEnded
	}
	return message, err
}

// greet reads a worker's hello, and turns a bad one into an error.
func (p *process) greet() (Hello, error) {
	hello, err := receive[Hello](p)
	switch {
	case errors.Is(err, errEnded):
		return hello, err
	case err != nil || hello.Protocol != protocol():
		return hello, errOtherRelease
	case hello.Error != "":
		return hello, fmt.Errorf("%s: %s%s", hello.Test.Name, hello.Error, quote(p.output.next()))
	}
	return hello, nil
}

var errOtherRelease = errors.New("the target was built with another release of queueconform: install conform from the release that its go.mod requires")

// stop lets the worker end by itself, so that it can write its coverage, and kills it if it does not.
func (p *process) stop() ending {
	defer p.release()
	defer time.AfterFunc(stopLimit, p.kill).Stop()
	closeAll(p.requests)
	<-p.exited
	return ending{state: p.cmd.ProcessState, printed: p.output.next()}
}
