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

// page returns one HTML file that needs nothing else, and has no script.
func page(reports []Report) ([]byte, error) {
	funcs := template.FuncMap{
		"matrix": matrix, "board": boardOf, "anchor": anchor, "plain": Plain, "plural": Plural, "abridged": abridged, "gap": gap,
		"example": func(r *Report, f Finding) example { return example{r, f} },
		// A gauge's name can then wrap.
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

// example is one trace of a bug, with the report that says how to replay it.
type example struct {
	*Report
	F Finding
}

func anchor(report, bug int) string { return fmt.Sprintf("bug-%d-%d", report, bug) }

// board lays out a finding's frames: a row for each, and a column for each place and gauge that matters.
type board struct {
	Places, Gauges []string
	Rows           []boardRow
}

type boardRow struct {
	check.Frame
	Breaks bool
	// Chips holds the pods in each place, and Readings the value of each gauge.
	Chips    [][]chip
	Readings []check.Value
}

// chip is a pod in a place. Its kind is "" if it belongs there, "wrong" if it does not, and "wanted" if it is missing.
type chip struct{ Pod, Kind string }

func boardOf(f Finding) (b board) {
	for place := range contract.NumPlaces {
		used := func(frame check.Frame) bool { return len(chipsIn(frame, place.String())) > 0 }
		if slices.ContainsFunc(f.Frames, used) {
			b.Places = append(b.Places, place.String())
		}
	}
	// The wrong gauges come first, where a narrow window still shows them.
	b.addGauges(f.Frames, func(gauge check.Value) bool { return gauge.Wrong })
	b.addGauges(f.Frames, func(gauge check.Value) bool { return gauge.Real != "0" })
	for i, frame := range f.Frames {
		row := boardRow{Frame: frame, Breaks: i == len(f.Frames)-1 && f.BreaksAtAStep(), Readings: make([]check.Value, len(b.Gauges))}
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

func (b *board) addGauges(frames []check.Frame, shown func(check.Value) bool) {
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
