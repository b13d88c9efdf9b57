package trace

import (
	"regexp"
	"strings"
)

// annotation matches what a report prints after a step: an arrow, "(drain)", or a replay's columns, starting at a pod's place.
var annotation = regexp.MustCompile(`(\s(<-|←)|←|\s\(drain\)|\s\s[\w/-]+:\s).*`)

// gaugeColumn matches a replay's gauge columns on a line that shows no pod. On an expect line, the same text is an expectation.
var gaugeColumn = regexp.MustCompile(`\s\s(plugin\.\w+|[\w-]+\.(active|backoff|unschedulable|gated|incomplete|pending))[={].*`)

// stripAnnotation removes what a report printed after a step, so that users can paste steps from a report.
func stripAnnotation(line string) string {
	line = strings.TrimSpace(strings.ReplaceAll(line, "\u00a0", " ")) // Text copied from a web page has no-break spaces.
	if !strings.ContainsAny(line, "<←(:.") {
		return line
	}
	line = annotation.ReplaceAllString(line, "")
	if !strings.Contains(strings.ToLower(line), "expect") {
		line = gaugeColumn.ReplaceAllString(line, "")
	}
	return line
}
