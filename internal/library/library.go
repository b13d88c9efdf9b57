// Package library is what props and fuzz share: their options, and a session inside a test.
package library

import (
	"cmp"
	"errors"
	"path/filepath"
	"testing"

	"github.com/queueconform/queueconform/internal/engine/driver"
	"github.com/queueconform/queueconform/internal/engine/session"
	"github.com/queueconform/queueconform/internal/report"
	"github.com/queueconform/queueconform/internal/worker"
	"github.com/queueconform/queueconform/target"
)

// Options are those of a session, and where a test keeps its files.
type Options struct {
	session.Options
	KnownDirs []string
	// Out is empty for the default.
	Out string
	// test names the test or fuzz function that gave the options.
	test string
}

// Collect applies options to the defaults, and reads the known findings.
func Collect[O ~func(*Options)](tb testing.TB, options []O) Options {
	tb.Helper()
	opts := Options{test: tb.Name()}
	for _, option := range options {
		option(&opts)
	}
	for _, dir := range opts.KnownDirs {
		files, err := session.Load(dir)
		if err != nil {
			tb.Fatal("reading the known findings: ", err)
		}
		opts.Known = append(opts.Known, files...)
	}
	return opts
}

// Serve makes the test a worker of conform.
func (o Options) Serve(t *testing.T, tgt target.Target) {
	worker.Serve(t, tgt, worker.Test{Name: o.test, Known: o.KnownIDs, Entries: o.Known, Scope: o.Scope, NoCorpus: o.NoCorpus, Out: o.Out})
}

// Suite is a session whose target runs in this process.
type Suite struct {
	*session.Session
	Runner    *session.Local
	test, out string
}

// Open starts a session, or fails the test with what to change.
func (o Options) Open(t *testing.T, tgt target.Target) *Suite {
	t.Helper()
	d, err := driver.New(t, tgt)
	if err != nil {
		t.Fatal(err)
	}
	s, err := session.New(d.Profile, o.Options)
	if err != nil {
		t.Fatal(err)
	}
	return &Suite{Session: s, Runner: &session.Local{T: t, Driver: d}, test: o.test, out: cmp.Or(o.Out, filepath.Join("testdata", "conform"))}
}

// Save returns the report so far, having saved the traces of its new findings.
func (s *Suite) Save(t *testing.T) report.Report {
	t.Helper()
	// A test runs in its package's folder. Whole paths make the command that replays a finding work from any.
	pkg, pkgErr := filepath.Abs(".")
	out, outErr := filepath.Abs(s.out)
	if err := errors.Join(pkgErr, outErr); err != nil {
		t.Error(err)
	}
	r := s.Report(pkg + ":" + s.test)
	for i, f := range r.Findings {
		if f.Status != report.New {
			continue
		}
		one := report.Report{Findings: r.Findings[i : i+1]}
		if err := one.SaveTraces(out); err != nil {
			t.Error(err)
		}
	}
	return r
}
