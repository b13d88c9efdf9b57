package marks

import (
	"slices"
	"strings"
)

// mostOccasions is where a pattern stops listing them. A fault that shows on more is likely to show on yet others.
const mostOccasions = 5

// Pattern is what the sightings of one fault have in common. The zero pattern fits all.
type Pattern struct {
	// Marks are those that every sighting had.
	Marks Set `json:"marks"`
	// Occasions, if there are any, are those of which every sighting had one.
	Occasions Set `json:"occasions,omitempty"`
}

// PatternOf returns the pattern of a single sighting.
func PatternOf(sighting Set) Pattern { return Pattern{sighting, sighting.Occasions()} }

// FitsAll reports whether the pattern tells no sightings apart.
func (p Pattern) FitsAll() bool { return len(p.Marks)+len(p.Occasions) == 0 }

// Fits reports whether a sighting has all that the pattern asks for. One with no marks fits any.
func (p Pattern) Fits(sighting Set) bool {
	return len(sighting) == 0 || p.Marks.Within(sighting) && p.occursIn(sighting)
}

func (p Pattern) occursIn(sighting Set) bool {
	return len(p.Occasions) == 0 || slices.ContainsFunc(p.Occasions, sighting.Has)
}

// Lacks returns what a sighting would need in order to fit.
func (p Pattern) Lacks(sighting Set) Set {
	lacks := p.Marks.Minus(sighting)
	if !p.occursIn(sighting) {
		lacks = NewSet(append(lacks, strings.Join(p.Occasions, "|")))
	}
	return lacks
}

// With returns a pattern that one more sighting fits.
func (p Pattern) With(sighting Set) Pattern {
	if p.occursIn(sighting) {
		return Pattern{p.Marks.And(sighting), p.Occasions}
	}
	return p.Join(PatternOf(sighting))
}

// Join returns a pattern that fits whatever either of two does.
func (p Pattern) Join(other Pattern) Pattern {
	joined := Pattern{Marks: p.Marks.And(other.Marks)}
	either := NewSet(slices.Concat(p.Occasions, other.Occasions))
	if len(p.Occasions) > 0 && len(other.Occasions) > 0 && len(either) <= mostOccasions {
		joined.Occasions = either
	}
	return joined
}

// Filter holds the patterns of some faults, by id.
type Filter map[string][]Pattern

// Has reports whether a sighting fits one of the faults.
func (f Filter) Has(id string, sighting Set) bool {
	return slices.ContainsFunc(f[id], func(p Pattern) bool { return p.Fits(sighting) })
}
