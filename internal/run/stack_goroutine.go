package run

import (
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"sync/atomic"
)

// Goroutine is one goroutine of a synctest bubble, at one moment.
type Goroutine struct {
	ID int
	// State is the runtime's word for what it does, such as "running" or "chan receive".
	State string
	// Durable says that it is blocked in a way that lets virtual time pass.
	Durable bool
	Frames  []StackFrame
	// Text is its stack as the runtime printed it.
	Text string
}

// Bubble identifies a synctest bubble. The zero Bubble is none.
type Bubble int

const bubbleMark = ", synctest bubble "

// CurrentBubble returns the bubble of the calling goroutine.
func CurrentBubble() Bubble {
	var start [128]byte
	return bubbleOf(string(start[:runtime.Stack(start[:], false)]))
}

func bubbleOf(stack string) Bubble {
	header, _, _ := strings.Cut(stack, "\n")
	_, id, _ := strings.Cut(header, bubbleMark)
	if end := strings.IndexAny(id, " ],"); end >= 0 {
		id = id[:end]
	}
	bubble, _ := strconv.Atoi(id) // A goroutine outside every bubble gives zero.
	return Bubble(bubble)
}

var header = regexp.MustCompile(`^goroutine (\d+) [^\[]*\[([^,\]]*)`)

// Goroutines returns those in the bubble. It stops the world, and takes time for every goroutine of the process.
func (b Bubble) Goroutines() (goroutines []Goroutine) {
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
			goroutines = append(goroutines, Goroutine{ID: id, State: state, Durable: strings.Contains(match[2], "(durable)"), Frames: ParseStack(text), Text: text})
		}
	}
	return goroutines
}

// lastDump is the size of the last dump, so that the next one seldom has to be taken twice.
var lastDump atomic.Int64

// dump returns every stack. Goroutines that earlier traces leaked can make that any size.
func dump() string {
	for size := lastDump.Load()*5/4 + 64<<10; ; size *= 2 {
		buffer := make([]byte, size)
		if n := runtime.Stack(buffer, true); n < len(buffer) {
			lastDump.Store(int64(n))
			return string(buffer[:n])
		}
	}
}
