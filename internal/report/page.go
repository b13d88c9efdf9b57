package report

import (
	"bytes"
	_ "embed"
	"fmt"
	"html/template"
	"slices"
	"strings"

	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/internal/contract"
)

//go:embed page.html
var pageTemplate string

// page renders a self-contained HTML page without scripts.
func page(reports []Report) ([]byte, error) {
	funcs := template.FuncMap{
		"matrix": matrix, "stepTable": stepTableOf, "anchor": anchor, "plain": Escape, "plural": Plural, "abridged": abridged, "gap": gap,
		"example": func(r *Report, f Finding) example { return example{r, f} },
		// Spaces in place of dots let a long gauge name wrap.
		"spaced": strings.NewReplacer(".", " ").Replace,
	}
	t, err := template.New("page").Funcs(funcs).Parse(pageTemplate)
	if err != nil {
		return nil, err
	}
	var b bytes.Buffer
	err = t.Execute(&b, reports)
	return b.Bytes(), err
}

// example is one finding of a bug, with its report, which is needed to print the replay command.
type example struct {
	*Report
	F Finding
}

func anchor(report, bug int) string { return fmt.Sprintf("bug-%d-%d", report, bug) }

// stepTable shows a finding step by step: a row for each frame, and a column for each place and gauge that is in use.
type stepTable struct {
	Places, Gauges []string
	Rows           []frameRow
}

type frameRow struct {
	check.Frame
	Breaks bool
	// Chips holds the pods in each place, and Readings the value of each gauge.
	Chips    [][]chip
	Readings []check.Value
}

// chip is a pod drawn in a place. Its CSS class is "" if the pod belongs there, "wrong" if not, and "wanted" if it is missing there.
type chip struct{ Pod, Class string }

func stepTableOf(f Finding) (b stepTable) {
	for place := range contract.NumPlaces {
		used := func(frame check.Frame) bool { return len(chipsIn(frame, place.String())) > 0 }
		if slices.ContainsFunc(f.Frames, used) {
			b.Places = append(b.Places, place.String())
		}
	}
	// Gauges with a wrong value come first, so that they are visible in a narrow window.
	b.addGauges(f.Frames, func(gauge check.Value) bool { return gauge.Wrong })
	b.addGauges(f.Frames, func(gauge check.Value) bool { return gauge.Real != "0" })
	for i, frame := range f.Frames {
		row := frameRow{Frame: frame, Breaks: i == len(f.Frames)-1 && f.BreaksAtAStep(), Readings: make([]check.Value, len(b.Gauges))}
		for _, place := range b.Places {
			row.Chips = append(row.Chips, chipsIn(frame, place))
		}
		for _, gauge := range frame.Gauges {
			if column := slices.Index(b.Gauges, gauge.Name); column >= 0 {
				row.Readings[column] = gauge
			}
		}
		b.Rows = append(b.Rows, row)
	}
	return b
}

func (b *stepTable) addGauges(frames []check.Frame, shown func(check.Value) bool) {
	for _, frame := range frames {
		for _, gauge := range frame.Gauges {
			if shown(gauge) && !slices.Contains(b.Gauges, gauge.Name) {
				b.Gauges = append(b.Gauges, gauge.Name)
			}
		}
	}
}

func chipsIn(frame check.Frame, place string) (chips []chip) {
	for _, pod := range frame.Pods {
		wanted := slices.Contains(strings.Split(pod.Model, " or "), place)
		switch there := slices.Contains(strings.Split(pod.Real, " and "), place); {
		case there && pod.Wrong && !wanted:
			chips = append(chips, chip{pod.Name, "wrong"})
		case there:
			chips = append(chips, chip{pod.Name, ""})
		case wanted && (pod.Wrong || pod.Real == ""):
			chips = append(chips, chip{pod.Name, "wanted"})
		}
	}
	return chips
}
