package check

import (
	"math"

	"github.com/queueconform/queueconform/model"
)

// drift is how far a gauge may have been from the truth at its last reading. A
// gauge that is off is reported once and then rebased, so that its trace can go on.
//
// It is a range wherever the model's count is. A fault that hid in that range
// is not reported when it shows, since it would be blamed on the wrong step.
type drift struct{ least, most float64 }

// after takes a reading, and says "high" or "low" if it is surely further off than before.
func (d drift) after(want model.Range, got float64) (now drift, direction string) {
	now = drift{got - float64(want.Max), got - float64(want.Min)}
	switch {
	case now.least > max(d.most, 0):
		direction = "high"
	case now.most < min(d.least, 0), math.IsNaN(got):
		direction = "low"
	}
	return now, direction
}
