package check

import (
	"math"

	"github.com/queueconform/queueconform/model"
)

// drift is the range of a gauge's known error, which is zero at first. Once an error has been reported, later readings may be off
// by the same amount, so that one bug is reported once and the trace can go on.
type drift struct{ least, most float64 }

// after returns the drift after a reading. direction is "high" or "low" if the known error cannot explain the reading.
func (d drift) after(want model.Range, got float64) (now drift, direction string) {
	if d == (drift{}) && exactly(want, got) {
		return d, ""
	}
	now = drift{got - float64(want.Max), got - float64(want.Min)}
	// A gauge that was wrong may become right again, so an error of zero is always accepted.
	least, most := min(d.least, 0), max(d.most, 0)
	switch {
	case math.IsNaN(got):
		return d, "low"
	case now.least > most:
		return now, "high"
	case now.most < least:
		return now, "low"
	default:
		// If the model allows a range, the reading must not widen the error that later readings are allowed.
		return drift{max(now.least, least), min(now.most, most)}, ""
	}
}

// exactly reports whether the model allows just one value, and the gauge has that value.
func exactly(want model.Range, got float64) bool {
	return want.Min == want.Max && got == float64(want.Min)
}
