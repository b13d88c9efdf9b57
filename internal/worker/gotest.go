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

// This file holds what packages props and fuzz share: their options, and a session that runs inside a Go test.

// TestOptions is what the options of package props set: the session's options, and the folders for known and new findings.
type TestOptions struct {
	session.Options
	KnownDirs []string
	// Out is the folder for new findings. If it is empty, they go to testdata/conform.
	Out string
	// SavesNothing says that no finding is written to a file.
	SavesNothing bool
	// test is the name of the test or fuzz function that gave the options, and pkg is the absolute path of its package's folder.
	test, pkg string
}

// CollectOptions applies options to the defaults, and reads the known findings.
func CollectOptions[O ~func(*TestOptions)](tb testing.TB, options []O) TestOptions {
	tb.Helper()
	// A test runs in its package's folder. Absolute paths let the printed replay command work from any folder.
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
			tb.Logf("ignoring these subfolders of %s, which hold the known findings of other targets: %s", dir, strings.Join(foreign, ", "))
		}
		opts.Known, opts.KnownDirs[i] = append(opts.Known, files...), opts.absolute(dir)
	}
	return opts
}

// Folder returns the absolute path of the test's package.
func (o TestOptions) Folder() string { return o.pkg }

func (o TestOptions) absolute(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(o.pkg, path)
}

// owns reports whether a subfolder of known findings belongs to this test. conform names the subfolder after the package's path
// relative to its working folder, so every suffix of the path is tried.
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

// Serve turns the test into a worker of conform, and sends conform the test's options.
func (o TestOptions) Serve(t *testing.T, tgt target.Target) {
	Serve(t, tgt, Test{Name: o.test, Known: o.KnownIDs, Entries: o.Known, KnownDirs: o.KnownDirs, Scope: o.Scope, NoCorpus: o.NoCorpus, Out: o.Out})
}

// OneAtATime is held while a test runs traces. Parallel tests would disturb each other's gauges, which are global to the process.
var OneAtATime sync.Mutex

// LocalSession is a session whose target runs in this process.
type LocalSession struct {
	*session.Session
	Runner *session.Local
	name   string
	// folder is nil if findings are not saved.
	folder *report.Folder
	// saveErr is the first error from saving a finding.
	saveErr error
}

// Open starts a session, or fails the test if the target or the options are invalid. The session saves each finding at once.
func (o TestOptions) Open(t *testing.T, tgt target.Target) *LocalSession {
	t.Helper()
	runner, err := run.New(t, tgt)
	if err != nil {
		t.Fatal(err)
	}
	o.InProcess = true
	s := &LocalSession{Runner: &session.Local{T: t, Runner: runner, HangTimeout: hangTimeout(t)}, name: o.pkg + ":" + o.test}
	if s.Session, err = session.New(runner.Info, o.Options); err != nil {
		t.Fatal(err)
	}
	if o.SavesNothing {
		return s
	}
	s.folder = report.NewFolder(o.absolute(cmp.Or(o.Out, filepath.Join("testdata", "conform"))), o.test, o.KnownDirs)
	s.folder.OnlyNew = true
	s.Watch(func(findings []report.Finding) { s.saveErr = cmp.Or(s.saveErr, s.folder.Save(findings)) })
	return s
}

// hangTimeout is longer than a worker's, because after a hang this process cannot run the trace again to rule out one slow call.
func hangTimeout(t *testing.T) time.Duration {
	const usual = 30 * time.Second
	if deadline, ok := t.Deadline(); ok {
		return min(usual, max(time.Until(deadline)/3, time.Second))
	}
	return usual
}

// Outcome saves the findings so far, and returns a report that gives each finding's file.
func (s *LocalSession) Outcome(t *testing.T) report.Report {
	t.Helper()
	r := s.Report(s.name)
	if s.folder == nil {
		return r
	}
	if err := errors.Join(s.saveErr, s.folder.Save(r.Findings)); err != nil {
		t.Error(err)
	}
	return r
}
