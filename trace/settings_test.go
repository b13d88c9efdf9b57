package trace

import (
	"strings"
	"testing"
)

func TestLimitMovesASettingIntoARange(t *testing.T) {
	for limit, want := range map[string]string{
		"5s": "5s", "1s..": "10s", "20s..": "20s", "..4s": "4s", "..0s": "0s", "1s..1m": "10s",
		"2s..1s": "the range 2s..1s is empty", "..": "max-backoff: ", "x..": "max-backoff: ",
	} {
		s := DefaultSettings()
		err := s.Limit("max-backoff", limit)
		if err == nil && s.MaxBackoff.String() != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: want %s, got %s (%v)", limit, want, s.MaxBackoff, err)
		}
	}
}
