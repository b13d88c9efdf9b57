package run

import "testing"

func TestThisGoReleaseHasTheFailedFlag(t *testing.T) {
	other := &testing.T{}
	flag, found := failedFlagOf(other)
	if !found {
		t.Fatal("testing.T no longer has the fields mu and failed; update failedFlagOf")
	}
	before := flag.get()
	other.Fail()
	after := flag.get()
	flag.clear()
	if before || !after || other.Failed() {
		t.Errorf("the flag was %t at first and %t after Fail; once it was cleared, Failed returned %t", before, after, other.Failed())
	}
}
