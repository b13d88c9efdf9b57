package worker

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// Command says how to start a target's test binary.
type Command struct {
	Path, Dir string
	Args, Env []string
}

// With returns the command with more arguments.
func (c Command) With(args ...string) Command {
	c.Args = slices.Concat(c.Args, args)
	return c
}

// process is one running worker.
type process struct {
	cmd    *exec.Cmd
	stdin  io.WriteCloser
	pipe   *os.File
	output *bufio.Reader
	// printed is what the target has printed since the last message.
	printed strings.Builder
}

// maxPrinted bounds what is kept of a chatty target's output. The end is kept, since that is where it dies.
const maxPrinted = 1 << 20

func start(c Command, env ...string) (*process, error) {
	cmd := exec.Command(c.Path, c.With("-test.timeout=0").Args...)
	cmd.Dir, cmd.Env = c.Dir, slices.Concat(os.Environ(), c.Env, env)
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	// One pipe for both keeps a race report ahead of the reply that follows it.
	pipe, writeEnd, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	cmd.Stdout, cmd.Stderr = writeEnd, writeEnd
	if err := errors.Join(cmd.Start(), writeEnd.Close()); err != nil {
		return nil, errors.Join(err, pipe.Close())
	}
	return &process{cmd: cmd, stdin: stdin, pipe: pipe, output: bufio.NewReader(pipe)}, nil
}

// receive returns the next message. It returns io.EOF if the worker has ended.
func receive[M Hello | reply](p *process) (message M, err error) {
	p.printed.Reset()
	for {
		line, err := p.output.ReadString('\n')
		if data, ok := strings.CutPrefix(line, marker); ok && err == nil {
			return message, json.Unmarshal([]byte(data), &message)
		}
		if p.printed.WriteString(line); p.printed.Len() > 2*maxPrinted {
			kept := p.printed.String()[p.printed.Len()-maxPrinted:]
			p.printed.Reset()
			p.printed.WriteString(kept)
		}
		if err != nil {
			return message, io.EOF
		}
	}
}

// greet reads a worker's hello, and turns a bad one into an error.
func (p *process) greet() (Hello, error) {
	hello, err := receive[Hello](p)
	switch {
	case errors.Is(err, io.EOF):
		return hello, err
	case hello.Protocol != protocol():
		return hello, fmt.Errorf("the target was built with another release of queueconform (protocol %q; this conform speaks %q): "+
			"install conform from the release that its go.mod requires", hello.Protocol, protocol())
	case hello.Error != "":
		return hello, fmt.Errorf("%s: %s", hello.Test, hello.Error)
	}
	return hello, err
}

// stop lets the worker end by itself, so that it can write its coverage, and kills it if it does not.
// It returns how the process ended.
func (p *process) stop() string {
	timer := time.AfterFunc(10*time.Second, p.kill)
	defer timer.Stop()
	// Errors here only say that the worker has already gone.
	_ = p.stdin.Close()
	_, _ = io.Copy(io.Discard, p.output)
	_ = p.cmd.Wait()
	_ = p.pipe.Close()
	return p.cmd.ProcessState.String()
}

func (p *process) kill() {
	_ = p.cmd.Process.Kill()
	_ = p.pipe.Close()
}
