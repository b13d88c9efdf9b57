package run

import (
	"maps"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/queueconform/queueconform/internal/observation"
)

// goroutine is a snapshot of one goroutine of a synctest bubble.
type goroutine struct {
	ID int
	// State is the state in the header of its stack, such as "running" or "chan receive".
	State string
	// Durable is true if the goroutine is blocked in a way that lets virtual time pass.
	Durable bool
	Frames  []StackFrame
	// Text is its stack as the runtime printed it.
	Text string
}

// bubbleID is the runtime's number for a synctest bubble. Zero means outside every bubble.
type bubbleID int

const bubbleLabel = ", synctest bubble "

// currentBubble returns the bubble of the calling goroutine.
func currentBubble() bubbleID {
	var start [128]byte
	return bubbleOf(string(start[:runtime.Stack(start[:], false)]))
}

func bubbleOf(stack string) bubbleID {
	header, _, _ := strings.Cut(stack, "\n")
	_, id, _ := strings.Cut(header, bubbleLabel)
	if end := strings.IndexAny(id, " ],"); end >= 0 {
		id = id[:end]
	}
	bubble, _ := strconv.Atoi(id) // A goroutine outside every bubble gives zero.
	return bubbleID(bubble)
}

var header = regexp.MustCompile(`^goroutine (\d+) [^\[]*\[([^,\]]*)`)

// goroutines returns the bubble's goroutines. It is slow: it stops the world and prints every stack of the process.
func (b bubbleID) goroutines() (goroutines []goroutine) {
	if b == 0 {
		return nil
	}
	for text := range strings.SplitSeq(dump(), "\n\n") {
		if bubbleOf(text) != b {
			continue
		}
		if match := header.FindStringSubmatch(text); match != nil {
			text = strings.Clone(strings.TrimSpace(text)) // A finding must not keep the whole dump alive.
			id, _ := strconv.Atoi(match[1])               // The pattern admits only digits.
			state, _, _ := strings.Cut(match[2], " (")
			goroutines = append(goroutines, goroutine{ID: id, State: state, Durable: strings.Contains(match[2], "(durable)"), Frames: ParseStack(text), Text: text})
		}
	}
	return goroutines
}

// lastDump is the size of the last dump. It sizes the next buffer, so that the stacks seldom have to be printed twice.
var lastDump atomic.Int64

// dump returns the stacks of all goroutines. The text can be of any size, since earlier traces may have leaked goroutines.
func dump() string {
	for size := lastDump.Load()*5/4 + 64<<10; ; size *= 2 {
		buffer := make([]byte, size)
		if n := runtime.Stack(buffer, true); n < len(buffer) {
			lastDump.Store(int64(n))
			return string(buffer[:n])
		}
	}
}

// maxStacks is the largest number of goroutine stacks that a finding or an error shows.
const maxStacks = 4

// leaksIn returns one crash for each function of the target in which a finished bubble still has goroutines. They are kept apart so
// that a leak that occurs in every trace does not hide a rarer leak.
func leaksIn(bubble bubbleID) (leaks []*observation.Crash) {
	byPlace := map[string][]string{}
	for _, g := range bubble.goroutines() {
		where := targetFrame(g.Frames).Name()
		byPlace[where] = append(byPlace[where], g.Text)
	}
	if len(byPlace) == 0 {
		byPlace[""] = nil // Report the leak even if its stacks cannot be parsed.
	}
	for _, where := range slices.Sorted(maps.Keys(byPlace)) {
		leaks = append(leaks, &observation.Crash{What: "goroutines left after Close", Where: where, Stacks: joinStacks(byPlace[where])})
	}
	return leaks
}

func joinStacks(texts []string) string {
	return strings.Join(texts[:min(len(texts), maxStacks)], "\n\n")
}
