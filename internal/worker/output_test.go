package worker

import (
	"strings"
	"testing"
)

func TestOutputKeepsItsEndAndStaysSmall(t *testing.T) {
	o, err := newOutput(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer o.remove()
	for _, text := range []string{"first", "", strings.Repeat("x", 2*maxPrinted) + "end", "last"} {
		if _, err := o.file.WriteString(text); err != nil {
			t.Fatal(err)
		}
		if got := o.next(); got != text[max(0, len(text)-maxPrinted):] {
			t.Errorf("wrote %d bytes, and read back %d bytes that are not their end", len(text), len(got))
		}
	}
	if info, err := o.file.Stat(); err != nil || info.Size() != int64(len("last")) {
		t.Errorf("the file is %+v, %v", info, err)
	}
}
