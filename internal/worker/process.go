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
	// Scratch is a folder for each worker's output, journal and coverage profile.
	Scratch string
}

// With returns a copy of the command with args appended.
func (c Command) With(args ...string) Command {
	c.Args = slices.Concat(c.Args, args)
	return c
}

const (
	// stopLimit is how long a worker may take to exit, once its requests have ended, before it is killed.
	stopLimit = 10 * time.Second
	// pipeLimit is how long a dead worker's pipes stay open. Waiting for EOF could take for ever if a child process still holds them.
	pipeLimit = 2 * time.Second
)

// process is one running worker.
type process struct {
	cmd               *exec.Cmd
	requests, replies *os.File
	decoder           *json.Decoder
	output            *output
	// lifeline is the worker's stdin. Nothing is written to it, and the worker kills itself when it closes: see [dieWith].
	lifeline io.Closer
	// kill ends the process and its process group. exited is closed once they have ended.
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
		return nil, fmt.Errorf("cannot start the target's test binary: %w\n"+
			"the binary must be built for this machine, and TMPDIR and QUEUECONFORM_CACHE must have free space and allow running programs", err)
	}
	go func() {
		_ = p.cmd.Wait() // stop reports cmd.ProcessState instead.
		killGroup(p.cmd.Process.Pid)
		time.AfterFunc(pipeLimit, p.closePipes)
		if killedFromOutside(p.cmd.ProcessState) {
			// One SIGTERM can reach both conform and a worker, and kill the worker first. Give conform time to handle the signal, so
			// that it reports an interrupted run and not a dead worker.
			select {
			case <-ctx.Done():
			case <-time.After(grace):
			}
		}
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

// closeAll closes files and ignores errors. The files may be nil or already closed, and must have no unwritten data.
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

// interrupt sends the process SIGINT. On Windows that fails, and the pool kills the process after the grace period.
func (p *process) interrupt() { _ = p.cmd.Process.Signal(os.Interrupt) }

// errEnded means that a worker's reply pipe has closed, normally because the worker has exited.
var errEnded = errors.New("the worker has ended")

// receive reads the worker's next message.
func receive[M Hello | reply](p *process) (message M, err error) {
	err = p.decoder.Decode(&message)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, os.ErrClosed) {
		return message, errEnded
	}
	return message, err
}

// greet reads a worker's Hello. It fails if the worker has another protocol version, or could not construct its target.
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

// stop closes the request pipe and waits for the worker to write its coverage and exit. After stopLimit it kills the worker.
func (p *process) stop() exit {
	defer p.release()
	defer time.AfterFunc(stopLimit, p.kill).Stop()
	closeAll(p.requests)
	<-p.exited
	return exit{state: p.cmd.ProcessState, printed: p.output.next()}
}
