package execute

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
)

// bubbleStacks returns the stacks of a few goroutines in the newest bubble.
func bubbleStacks() string {
	const mostStacks = 4
	dump := make([]byte, 4<<20)
	var stacks []string
	newest := 0
	for stack := range strings.SplitSeq(string(dump[:runtime.Stack(dump, true)]), "\n\n") {
		var bubble int
		_, after, _ := strings.Cut(stack, "synctest bubble ")
		if _, err := fmt.Sscanf(after, "%d", &bubble); err != nil || bubble < newest || strings.Contains(stack, "testing/synctest.Test") {
			continue
		}
		if bubble > newest {
			newest, stacks = bubble, nil
		}
		stacks = append(stacks, stack)
	}
	// A goroutine that spins or waits for a lock says more than one at rest.
	rest := func(stack string) int {
		return strings.Count(stack, "(durable)") - 2*strings.Count(stack, "interleave.acquire(")
	}
	slices.SortStableFunc(stacks, func(a, b string) int { return rest(a) - rest(b) })
	return strings.Join(stacks[:min(len(stacks), mostStacks)], "\n\n")
}
