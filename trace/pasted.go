package trace

import (
	"regexp"
	"strings"
)

// annotation is what reports print after a step: an arrow, the word (drain),
// or the columns of a replay, which start with a pod's place or a gauge.
var annotation = regexp.MustCompile(`(\s(<-|←)|←|\s\(drain\)|\s\s[\w/-]+:\s).*`)

// gaugeColumn is where a replay's gauges start if it shows no pod. In an expect line those would be claims.
var gaugeColumn = regexp.MustCompile(`\s\s(plugin\.\w+|[\w-]+\.(active|backoff|unschedulable|gated|incomplete|pending))[={].*`)

// stripAnnotation leaves the step of a line that was pasted from a report.
func stripAnnotation(line string) string {
	line = strings.TrimSpace(strings.ReplaceAll(line, "\u00a0", " ")) // A web page indents with those.
	if !strings.ContainsAny(line, "<←(:.") {
		return line
	}
	line = annotation.ReplaceAllString(line, "")
	if !strings.Contains(strings.ToLower(line), "expect") {
		line = gaugeColumn.ReplaceAllString(line, "")
	}
	return line
}
