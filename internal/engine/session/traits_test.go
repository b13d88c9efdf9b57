package session_test

import (
	"strings"
	"testing"

	"github.com/queueconform/queueconform/adapters/impl"
	"github.com/queueconform/queueconform/internal/engine/driver"
	"github.com/queueconform/queueconform/internal/engine/session"
	"github.com/queueconform/queueconform/internal/selfcheck/faulty"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// configured returns impl with a configuration other than the one that it was given.
func configured(change func(*target.Config)) target.Target {
	tgt := impl.Target()
	construct := tgt.New
	tgt.New = func(cfg target.Config) (target.Queue, error) {
		change(&cfg)
		return construct(cfg)
	}
	return tgt
}

func TestAFindingNamesTheTraitThatExplainsIt(t *testing.T) {
	const rejected = "add a; pop; fail a fit; "
	for _, c := range []struct {
		target     target.Target
		text, want string
	}{
		{configured(func(cfg *target.Config) { cfg.Settings.MaxBackoff = 0 }), rejected + "event node", "NoBackoff"},
		{configured(func(cfg *target.Config) { cfg.Settings.MaxUnschedulable *= 1e4 }), rejected + "advance 6m", "NoTimeout"},
		{configured(func(cfg *target.Config) {
			for i := range cfg.Plugins {
				cfg.Plugins[i].Gate = nil
			}
		}), "add a hold", "NoGates"},
		// NoBackoff would excuse this trace, but the queue does back off.
		{configured(func(cfg *target.Config) {
			if cfg.Settings == trace.DefaultSettings() {
				cfg.Settings.MaxBackoff = 0
			}
		}), rejected + "event node", ""},
		{faulty.Target(faulty.Gauge), "add a hold; delete a", ""},
	} {
		tr, err := trace.Parse("test", []byte(strings.ReplaceAll(c.text, ";", "\n")))
		if err != nil {
			t.Fatal(err)
		}
		d, err := driver.New(t, c.target)
		if err != nil {
			t.Fatal(err)
		}
		s, err := session.New(d.Profile, session.Options{})
		if err == nil {
			err = s.Try(t.Context(), &session.Local{T: t, Driver: d}, tr)
		}
		r := s.Report("")
		if err != nil || len(r.Findings) != 1 {
			t.Fatalf("%s: %v, %+v", c.text, err, r.Findings)
		}
		if f := r.Findings[0]; f.Trait != c.want || strings.Contains(r.Describe(f), "declares "+c.want) != (c.want != "") {
			t.Errorf("%s: want the trait %q, got\n%s", c.text, c.want, r.Describe(f))
		}
	}
}
