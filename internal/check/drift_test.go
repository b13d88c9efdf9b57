package check

import (
	"math"
	"slices"
	"testing"

	"github.com/queueconform/queueconform/model"
)

func TestAWrongGaugeIsReportedOnlyWhenItsErrorGrows(t *testing.T) {
	type reading struct {
		min, max int
		got      float64
	}
	for name, c := range map[string]struct {
		readings []reading
		want     []string
	}{
		"right":                     {[]reading{{1, 1, 1}, {0, 1, 0}, {0, 1, 1}}, []string{"", "", ""}},
		"constant error":            {[]reading{{1, 1, 2}, {1, 1, 2}, {0, 0, 1}}, []string{"high", "", ""}},
		"growing error":             {[]reading{{1, 1, 2}, {1, 1, 3}}, []string{"high", "high"}},
		"wrong, right, wrong":       {[]reading{{1, 1, 0}, {1, 1, 1}, {1, 1, 0}}, []string{"low", "", "low"}},
		"high, then low":            {[]reading{{1, 1, 2}, {1, 1, 0}}, []string{"high", "low"}},
		"high once a range narrows": {[]reading{{0, 1, 1}, {0, 0, 1}}, []string{"", "high"}},
		"low once a range narrows":  {[]reading{{0, 1, 0}, {1, 1, 0}}, []string{"", "low"}},
		"not a number, then high":   {[]reading{{0, 0, math.NaN()}, {0, 0, 1}}, []string{"low", "high"}},
	} {
		var d drift
		got := make([]string, len(c.readings))
		for i, r := range c.readings {
			d, got[i] = d.after(model.Range{Min: r.min, Max: r.max}, r.got)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
