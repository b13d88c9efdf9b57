package check

import (
	"math"

	"github.com/queueconform/queueconform/model"
)

// drift is how far a gauge may be from the truth: not at all, until it has been
// found to be off. It is then reported once and rebased, so that its trace can go on.
type drift struct{ least, most float64 }

// after takes a reading, and says "high" or "low" if it is surely further off than before.
func (d drift) after(want model.Range, got float64) (now drift, direction string) {
	if d == (drift{}) && exactly(want, got) {
		return d, ""
	}
	now = drift{got - float64(want.Max), got - float64(want.Min)}
	// A gauge that is off may mend.
	least, most := min(d.least, 0), max(d.most, 0)
	switch {
	case math.IsNaN(got):
		return d, "low"
	case now.least > most:
		return now, "high"
	case now.most < least:
		return now, "low"
	default:
		// A range in the model excuses a reading. It excuses no later one.
		return drift{max(now.least, least), min(now.most, most)}, ""
	}
}

// exactly is the common case, in which there is nothing to work out.
func exactly(want model.Range, got float64) bool {
	return want.Min == want.Max && got == float64(want.Min)
}
