package test_test

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/queueconform/queueconform/fuzz"
)

// readInput returns the bytes that a file of Go's fuzzing corpus holds.
func readInput(t *testing.T, path string) []byte {
	t.Helper()
	quoted := strings.TrimSuffix(strings.TrimPrefix(read(t, path), "go test fuzz v1\n[]byte("), ")\n")
	input, err := strconv.Unquote(quoted)
	if err != nil {
		t.Fatalf("%s: %v", path, err)
	}
	return []byte(input)
}

func TestStoredFuzzInputsDecodeToTheSameTraces(t *testing.T) {
	for _, path := range glob(t, userPackage+"/testdata/fuzz/FuzzConform/*") {
		want := read(t, "testdata/decoded/"+filepath.Base(path)+".trace")
		if diff := cmp.Diff(want, fuzz.Decode(readInput(t, path)).String()); diff != "" {
			t.Errorf("%s (-then +now):\n%s", path, diff)
		}
	}
}

func TestAFailingFuzzInputStillFails(t *testing.T) {
	output := userTests.with("FAULTS=update").exits(t, 1, "-test.run=^FuzzConform$/^ed694a6e055dd43f$")
	if !strings.Contains(output, gaugeID) {
		t.Errorf("it does not show %s:\n%s", gaugeID, output)
	}
}

// A stored fuzz input may hold any bytes, so even bytes that decoded to no step must still decode to no step.
func TestEveryFuzzByteKeepsItsMeaning(t *testing.T) {
	if diff := cmp.Diff(read(t, "testdata/fuzz-layout.txt"), layoutDigests()); diff != "" {
		t.Errorf("(-then +now):\n%s", diff)
	}
}

// layoutDigests hashes the traces that many inputs decode to, with one line for each part of the input format.
func layoutDigests() string {
	const width, kinds, mostSteps = 4, 32, 500
	source := rand.NewPCG(1, 1)
	random := func(n int) []byte {
		data := make([]byte, n)
		for i := range data {
			data[i] = byte(source.Uint64())
		}
		return data
	}
	var lines strings.Builder
	// digest calls input with every byte value, eight times over, and hashes the decoded traces.
	digest := func(part string, input func(value byte) []byte) {
		sum := sha256.New()
		for i := range 8 * 256 {
			sum.Write([]byte(fuzz.Decode(input(byte(i))).String()))
		}
		fmt.Fprintf(&lines, "%x %s\n", sum.Sum(nil)[:8], part)
	}
	for at := range width {
		digest(fmt.Sprint("byte ", at, " of the header"), func(value byte) []byte {
			data := random(2 * width)
			data[at] = value
			return data
		})
	}
	for kind := range byte(kinds) {
		digest(fmt.Sprint("steps of kind ", kind), func(value byte) []byte {
			// The header is followed by four steps. In the nth step, the nth byte is set to value.
			data := random(width + width*width)
			for at := range width {
				step := data[width+at*width:]
				step[at] = value
				step[0] = step[0]/kinds*kinds + kind
			}
			return data
		})
	}
	digest("inputs that end early", func(value byte) []byte { return random(int(value) % (3 * width)) })
	digest("inputs that go on too long", func(value byte) []byte { return random((mostSteps + int(value)%4) * width) })
	return lines.String()
}
