package trace_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/queueconform/queueconform/trace"
)

func TestTheLimitsOnNamesAndOnConcurrentSteps(t *testing.T) {
	const names, atOnce = "limit of 1000 pods, groups and nodes", "limit of 8 steps that run at once"
	for _, c := range []struct {
		first, repeated string
		most            int
		want            string
	}{
		{"", "expect nominated.n%d=\n", 1000, names},
		{"expect", " p%d gone", 1000, names},
		{"expect assumed.n1=a", ",p%d", 998, names},
		{"pop\n", "and add p%d\n", 7, atOnce},
		{"pop", " and add p%d", 7, atOnce},
	} {
		text := c.first
		for i := range c.most {
			text += fmt.Sprintf(c.repeated, i)
		}
		if _, err := trace.Parse("t", []byte(text)); err != nil {
			t.Errorf("%q at the limit: %v", c.repeated, err)
		}
		text += fmt.Sprintf(c.repeated, c.most)
		if _, err := trace.Parse("t", []byte(text)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q past the limit: want %q, got %v", c.repeated, c.want, err)
		}
	}
}
