package report

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/queueconform/queueconform/internal/capability"
)

// Remarks are the extra data in a saved finding's file. The trace parser sees their lines as comments.
type Remarks struct {
	// Where is the function in which the target crashed.
	Where string
	// Panic is the message of a panic. String omits it, because every saved finding already has its message in a comment.
	Panic string
	// Rate says how often the trace failed, or is nil if that was not measured.
	Rate *Rate
	// Flags are the run's flags that can change whether the trace fails.
	Flags []string
}

func (r Remarks) String() string {
	var b strings.Builder
	if r.Where != "" {
		fmt.Fprintln(&b, "#! where", r.Where)
	}
	if r.Rate != nil {
		fmt.Fprintf(&b, "#! fails %d of %d\n", r.Rate.Failures, r.Rate.Runs)
	}
	if len(r.Flags) > 0 {
		fmt.Fprintln(&b, "#! flags", strings.Join(r.Flags, " "))
	}
	return b.String()
}

var panicMessage = regexp.MustCompile(`^the target: want a clean run, got (panic|fatal error): `)

// ParseRemarks reads the remarks from the text of a trace file.
func ParseRemarks(text string) (r Remarks, err error) {
	for line := range strings.FieldsFuncSeq(text, func(c rune) bool { return c == '\n' || c == '\r' }) {
		if message := strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(line), "#")); panicMessage.MatchString(message) {
			r.Panic = message
		}
		words := strings.Fields(line)
		if len(words) < 3 || words[0] != "#!" {
			continue
		}
		switch strings.ToLower(words[1]) {
		case "where":
			r.Where = words[2]
		case "flags", "learnt": // Earlier releases wrote the flags on a "#! learnt" line.
			r.Flags = capability.ReplayFlagsAmong(words[2:])
		case "fails":
			failures, failuresErr := strconv.Atoi(words[2])
			runs, runsErr := strconv.Atoi(words[len(words)-1])
			if len(words) != 5 || failuresErr != nil || runsErr != nil || failures < 0 || runs < max(failures, 1) {
				return r, fmt.Errorf(`%q is not a valid failure rate; write it as in "#! fails 3 of 20"`, strings.TrimSpace(line))
			}
			r.Rate = &Rate{failures, runs}
		}
	}
	return r, nil
}
