package capability_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/queueconform/queueconform/internal/capability"
)

var link = capability.ParseForm("link a|b a|b |strict |x=1|x=2")

func TestMatch(t *testing.T) {
	for line, want := range map[string]string{
		"link b a":            "link,b,a,,",
		"link a a x=2 strict": "link,a,a,strict,x=2",
		"link a":              "",
		"link a b c":          "",
		"link a b x=1 x=2":    "",
		"a link b":            "",
	} {
		filled, ok := link.Match(strings.Fields(line))
		if got := strings.Join(filled, ","); ok != (want != "") || ok && got != want {
			t.Errorf("%s: got %q, %t, want %q", line, got, ok, want)
		}
	}
}

func TestNumberIsTheInverseOfLine(t *testing.T) {
	const lines = 2 * 2 * 2 * 3
	for number := range 2 * lines {
		if got := link.Number(link.Line(number)); got != number%lines {
			t.Errorf("line %d, %q, has the number %d", number, link.Line(number), got)
		}
	}
	if got := link.Line(0); !slices.Equal(got, []string{"link", "a", "a"}) {
		t.Errorf("the first line is %q", got)
	}
}

func TestSimpler(t *testing.T) {
	got := fmt.Sprint(link.Simpler(strings.Fields("link a b x=2")))
	if want := "[[link a a x=2] [link a b] [link a b x=1]]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestNarrow(t *testing.T) {
	move := capability.ParseForm("move a|b|c q1|q2 c1|c2 |late")
	if got, want := move.Narrow(strings.Fields("b q2 a late")).String(), "move b q2 c1|c2 |late"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
