package generate

import (
	"math/rand/v2"
	"slices"
	"time"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/trace"
)

// A fuzz input is a header followed by steps, four bytes each, so that changing one byte changes one step. Users store these
// inputs, so the tables in this file must never change: fuzz_layout.go adds new steps. docs/traces.md describes the layouts.

const (
	// stepBytes is the size of the header, and of each step.
	stepBytes = 4
	maxSteps  = 500
	// concurrentBits are all set in the first byte of a step that runs at the same time as the step before it.
	concurrentBits = 0b1110_0000
	// secondFormat is the bit of the header's second byte that selects trace format 2. Only the second layout has it.
	secondFormat = 0b1000
)

var (
	opTable = [templateSlot]trace.Op{
		trace.Add, trace.Pop, trace.Fail, trace.Update, trace.Delete, trace.Done, trace.Event, trace.Advance,
		trace.Gate, trace.Ungate, trace.Activate, trace.Nominate, trace.Withdraw, trace.Assume, trace.Bind, trace.Restart,
		trace.Lag, trace.CatchUp, trace.AddGroup, trace.DeleteGroup, trace.EndGroup, trace.Close,
	}
	// laterFeatures maps the remaining bits of the header's second byte to feature gates. Only the second layout has them.
	laterFeatures = map[byte]trace.Feature{0x10: trace.CompositeGroups, 0x20: trace.PreHints, 0x40: trace.AsyncCalls}

	podTable   = [4]string{"a", "b", "c", "d"}
	nodeTable  = [4]string{"n1", "n2", "n3", ""}
	groupTable = [4]string{"", "g", "", "h"}

	initialBackoffs = [4]time.Duration{time.Second, 2 * time.Second, 5 * time.Second, 250 * time.Millisecond}
	maxBackoffs     = [4]time.Duration{10 * time.Second, 4 * time.Second, time.Minute, 0}
	timeouts        = [4]time.Duration{10 * time.Second, 20 * time.Second, time.Minute, 5 * time.Minute}
	units           = [4]time.Duration{10 * time.Millisecond, 100 * time.Millisecond, 500 * time.Millisecond, 2 * time.Second}
)

// Decode turns any bytes into a trace of at least one step, which may use the target's custom steps.
func Decode(data []byte, custom capability.CustomSteps) trace.Trace {
	if t, ok := decodeSystem(data, custom); ok {
		return t
	}
	layout, data := layoutOf(data, custom)
	var header [stepBytes]byte
	data = data[copy(header[:], data):]
	t := trace.Trace{
		Settings: trace.Settings{
			InitialBackoff:   initialBackoffs[header[0]%4],
			MaxBackoff:       maxBackoffs[header[0]>>2%4],
			MaxUnschedulable: timeouts[header[0]>>4%4],
		},
		Features: trace.Features{
			trace.PopFromBackoff:  header[1]&1 == 0,
			trace.GenericWorkload: header[1]&2 != 0,
			trace.PublishNode:     header[1]&4 == 0,
		},
		Schedule: uint64(header[2]) | uint64(header[3])<<8,
	}
	if len(layout.templates) > 0 {
		decodeLaterHeader(header[1], &t)
	}
	for chunk := range slices.Chunk(data[:min(len(data), maxSteps*stepBytes)], stepBytes) {
		var b [stepBytes]byte
		copy(b[:], chunk)
		if step, ok := layout.decode(b); ok {
			step.Concurrent = b[0]&concurrentBits == concurrentBits && len(t.Steps) > 0
			t.Steps = append(t.Steps, step)
		}
	}
	if len(t.Steps) == 0 {
		t.Steps = []trace.Step{{Op: trace.Add, Pod: podTable[0]}}
	}
	return t
}

func decodeLaterHeader(b byte, t *trace.Trace) {
	if b&secondFormat != 0 {
		t.Format = 2
	}
	for bit, feature := range laterFeatures {
		if b&bit != 0 {
			t.Features[feature] = true
		}
	}
}

func decodeStep(b [stepBytes]byte) trace.Step {
	pod, node, group := podTable[b[1]%4], nodeTable[b[1]>>2%4], groupTable[b[1]>>4%4]
	x, y := b[2], b[3]
	step := trace.Step{Op: opTable[b[0]%32], Pod: pod}
	switch step.Op {
	case trace.Add:
		step.Priority, step.Group = int32(int8(y))%4, group
		// An option needs two bits to be set, so that most pods have no options.
		step.Changes = trace.Changes(x&(x<<1)) & (trace.Gates | trace.Hold | trace.Nominated)
	case trace.Update:
		if step.Changes = trace.Changes(x) &^ trace.Gates; step.Changes.Has(trace.Hold) {
			step.Changes &^= trace.Unhold
		}
		if step.Changes == 0 {
			step.Changes = trace.Label
		}
	case trace.Fail:
		step.Plugins = trace.Plugins(x%4 | x&y&(x>>3)&0b11100)
		step.Pending = step.Plugins & trace.Plugins(y>>5&(y>>7*3))
	case trace.Gate, trace.Bind:
		step.Error = x&1 != 0
	case trace.Nominate:
		step.Node = node
	case trace.Assume:
		step.Node, step.Exclusive = nodeTable[b[1]>>2%4%3], x&1 != 0
	case trace.Event:
		if step.Trigger, step.Error = trace.Trigger(x&1), x&6 == 6; x&24 != 24 {
			step.Pod = ""
		}
	case trace.Pop:
		step.Pod, step.Wait = "", x&7 == 7
	case trace.Advance:
		step.Pod, step.Duration = "", time.Duration(x)*units[y%4]
	case trace.AddGroup:
		step.Pod, step.Group, step.Priority = "", groupTable[b[1]>>4%4|1], int32(int8(y))%4
	case trace.DeleteGroup:
		step.Pod, step.Group = "", groupTable[b[1]>>4%4|1]
	case trace.EndGroup:
		step.Pod, step.Group, step.Outcome = "", groupTable[b[1]>>4%4|1], trace.Outcome(x%3)
	case trace.Restart, trace.Lag, trace.CatchUp, trace.Close:
		step.Pod = ""
	}
	if step.Changes.Has(trace.Nominated) {
		step.Node = node
	}
	return step
}

// RandomInput returns an input of uniformly random bytes, about forty steps long.
func RandomInput(rng *rand.Rand) []byte {
	data := make([]byte, 60*stepBytes)
	for i := range data {
		data[i] = byte(rng.Uint32())
	}
	return data
}
