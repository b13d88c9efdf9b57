package kueuetest

import "testing"

func TestOnePeriodIsAWholeRoundOfTheLoop(t *testing.T) {
	for letters, want := range map[string]string{"": "", "abababab": "ab", "abcdabefabcdabef": "abcdabef", "cabcab": "cab", "xabab": "xabab"} {
		var decisions []decision
		for _, letter := range letters {
			decisions = append(decisions, decision{text: string(letter)})
		}
		got := ""
		for _, d := range onePeriod(decisions) {
			got += d.text
		}
		if got != want {
			t.Errorf("%s: want %s, got %s", letters, want, got)
		}
	}
}
