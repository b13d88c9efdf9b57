package session

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/queueconform/queueconform/internal/engine/check"
	"github.com/queueconform/queueconform/internal/engine/marks"
	"github.com/queueconform/queueconform/internal/report"
	"github.com/queueconform/queueconform/trace"
)

// findingsOf returns a finding for each fault of an id that was seen, or that is known and gone.
func (s *Session) findingsOf(id string, fam *family) (findings []report.Finding) {
	fam = fam.learnt()
	seen := slices.ContainsFunc(fam.faults, func(f *fault) bool { return f.best != nil })
	shownByID := false
	for _, f := range fam.faults {
		// The entries that match by id stand and fall together.
		byID := f.known != nil && f.known.Needs == nil
		switch {
		case f.known == nil:
			findings = append(findings, s.newFinding(fam, f))
		case byID && shownByID:
		case f.best != nil:
			findings, shownByID = append(findings, s.knownFinding(f)), shownByID || byID
		case f.known.clean && (!seen || !f.needs.FitsAll()):
			findings, shownByID = append(findings, fixed(id, f.known.File)), shownByID || byID
		}
	}
	return findings
}

func (s *Session) knownFinding(f *fault) report.Finding {
	found := f.best.Finding
	found.Status, found.Needs, found.Variant = report.Known, f.known.Needs, report.VariantOf(found.ID, f.known.Path)
	if f.known.loose && !s.opts.Fuzzing {
		found.Note = "matched by id alone, since it was stored by a run with other flags"
	}
	return found
}

func (s *Session) newFinding(fam *family, f *fault) report.Finding {
	// Fewer traces teach too little, and a fuzzer's processes do not tell of every sighting.
	const fewestTraces = 100
	found := f.best.Finding
	found.Status = report.New
	if !fam.whole || len(fam.faults) > 1 {
		found.Way = strings.Join(slices.Concat(f.best.marks.Kinds(), f.best.marks.Occasions()), " ")
	}
	needs := marks.Needs{Pattern: f.needs, Traces: s.tally.Traces - s.replayed, Flags: s.shapingFlags()}
	// That every sighting had a feature gate one way says nothing if every trace did.
	needs.Marks = slices.DeleteFunc(slices.Clone(needs.Marks), func(word string) bool {
		name, _, assigns := strings.Cut(word, "=")
		return assigns && slices.Contains(trace.KnownFeatures(), trace.Feature(name)) && !s.opts.Scope.Varies(s.profile, trace.Feature(name))
	})
	if needs.Traces >= fewestTraces && !s.opts.Fuzzing && !needs.FitsAll() {
		found.Needs = &needs
	}
	known := fam.faults[:len(fam.faults)-len(fam.ways())]
	if len(known) == 0 {
		return found
	}
	closest := nearest(known, f.best.marks)
	found.Note = fmt.Sprintf("%s needs %s, which this lacks",
		cmp.Or(closest.known.Path, "the known finding"), strings.Join(closest.needs.Lacks(f.best.marks).Brief(), " "))
	if !s.isNew(fam) {
		found.Status = report.Known
		found.Note += "; seen too seldom to tell from a rare way to the known fault"
	}
	return found
}

func fixed(id string, file File) report.Finding {
	f := report.Finding{
		ID: id, Status: report.Fixed, Steps: file.Trace.Len(), Trace: file.Trace.String(), File: file.Path,
		Message: "this known finding no longer reproduces; delete its file", Variant: report.VariantOf(id, file.Path),
	}
	if rule := check.Of(id); rule != nil {
		f.Rule = rule.Name
	}
	return f
}
