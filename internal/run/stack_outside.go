package run

import "regexp"

// crossing matches the runtime's complaints. Go 1.25 panics with some of them, where later releases end the process.
var crossing = regexp.MustCompile(`^(panic|fatal error): .*(synctest \w+ (accessed )?from outside bubble|WaitGroup\.Add called from .*synctest bubble)`)

// CrossedBubbles reports whether the first line of a crash says that something was used in a bubble and also outside it.
// The same code is sound in a real process, so such a crash is no finding.
func CrossedBubbles(message string) bool { return crossing.MatchString(message) }

// OutsideAdvice says what to change in a target that shares something with the world outside its bubble.
const OutsideAdvice = "each trace runs in virtual time, in a testing/synctest bubble of its own; " +
	"create every channel, timer, WaitGroup and context in the target's New, not once per process, and replace real I/O with a fake"
