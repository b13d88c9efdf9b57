package worker

import (
	"cmp"
	"errors"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/queueconform/queueconform/internal/report"
	"github.com/queueconform/queueconform/internal/run"
	"github.com/queueconform/queueconform/internal/session"
	"github.com/queueconform/queueconform/target"
)

// This file is what props and fuzz share: their options, and a session inside a test.

// TestOptions are those of a session, and where a test keeps its files.
type TestOptions struct {
	session.Options
	KnownDirs []string
	// Out is empty for the default.
	Out string
	// test names the test or fuzz function that gave the options, and pkg is its folder.
	test, pkg string
}

// CollectOptions applies options to the defaults, and reads the known findings.
func CollectOptions[O ~func(*TestOptions)](tb testing.TB, options []O) TestOptions {
	tb.Helper()
	// A test runs in its package's folder. Whole paths make the command that replays a finding work from any.
	pkg, err := filepath.Abs(".")
	if err != nil {
		tb.Fatal(err)
	}
	opts := TestOptions{test: tb.Name(), pkg: pkg}
	for _, option := range options {
		option(&opts)
	}
	for i, dir := range opts.KnownDirs {
		files, foreign, err := session.LoadKnown(dir, opts.owns)
		if err != nil {
			tb.Fatal("reading the known findings: ", err)
		}
		if len(foreign) > 0 {
			tb.Logf("%s has folders of other targets, which are not used: %s", dir, strings.Join(foreign, ", "))
		}
		opts.Known, opts.KnownDirs[i] = append(opts.Known, files...), opts.absolute(dir)
	}
	return opts
}

func (o TestOptions) absolute(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(o.pkg, path)
}

// owns reports whether conform would name a folder so for this test, from some working folder.
func (o TestOptions) owns(folder string) bool {
	elements := strings.Split(filepath.ToSlash(o.pkg), "/")
	for i := range len(elements) + 1 {
		path := strings.Join(elements[i:], "/")
		if folder == report.FileName(path) || folder == report.FileName(path+":"+o.test) {
			return true
		}
	}
	return false
}

// Serve makes the test a worker of conform.
func (o TestOptions) Serve(t *testing.T, tgt target.Target) {
	Serve(t, tgt, Test{Name: o.test, Known: o.KnownIDs, Entries: o.Known, KnownDirs: o.KnownDirs, Scope: o.Scope, NoCorpus: o.NoCorpus, Out: o.Out})
}

// OneAtATime is held while a check runs. Parallel checks would share the gauges of their process.
var OneAtATime sync.Mutex

// LocalSession is a session whose target runs in this process.
type LocalSession struct {
	*session.Session
	Runner *session.Local
	name   string
	folder *report.Folder
	// saveErr is the first failure to save a finding.
	saveErr error
}

// Open starts a session, or fails the test with what to change. The session saves each finding as soon as it has it.
func (o TestOptions) Open(t *testing.T, tgt target.Target) *LocalSession {
	t.Helper()
	d, err := run.New(t, tgt)
	if err != nil {
		t.Fatal(err)
	}
	o.InProcess = true
	s := &LocalSession{Runner: &session.Local{T: t, Runner: d, HangTimeout: hangTimeout(t)}, name: o.pkg + ":" + o.test}
	if s.Session, err = session.New(d.Info, o.Options); err != nil {
		t.Fatal(err)
	}
	s.folder = report.NewFolder(o.absolute(cmp.Or(o.Out, filepath.Join("testdata", "conform"))), o.test, o.KnownDirs)
	s.folder.OnlyNew = true
	s.Watch(func(findings []report.Finding) { s.saveErr = cmp.Or(s.saveErr, s.folder.Save(findings)) })
	return s
}

// hangTimeout is long, since this process cannot run a trace again to tell a hang from one slow call.
func hangTimeout(t *testing.T) time.Duration {
	const usual = 30 * time.Second
	if deadline, ok := t.Deadline(); ok {
		return min(usual, max(time.Until(deadline)/3, time.Second))
	}
	return usual
}

// Outcome returns the report so far, which says where each finding is saved.
func (s *LocalSession) Outcome(t *testing.T) report.Report {
	t.Helper()
	r := s.Report(s.name)
	if err := errors.Join(s.saveErr, s.folder.Save(r.Findings)); err != nil {
		t.Error(err)
	}
	return r
}
