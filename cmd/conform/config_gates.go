package main

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/queueconform/queueconform/internal/usertext"
	"github.com/queueconform/queueconform/trace"
)

// component is the only prefix that kube-scheduler allows before a feature gate, as in kube:A=true.
const component = "kube"

// parseFeatureGates parses lists such as "A=true,B=false" or "kube:A=true". The target checks the names later.
func parseFeatureGates(lists []string) (trace.Features, error) {
	features := trace.Features{}
	prefixes := map[string]bool{}
	for pair := range strings.SplitSeq(strings.Join(lists, ","), ",") {
		if strings.TrimSpace(pair) == "" {
			continue
		}
		key, value, _ := strings.Cut(pair, "=")
		prefix, name, hasPrefix := strings.Cut(key, ":")
		if !hasPrefix {
			prefix, name = "", key
		}
		prefix, name, value = strings.TrimSpace(prefix), strings.TrimSpace(name), strings.TrimSpace(value)
		prefixes[prefix] = true
		on, err := strconv.ParseBool(value)
		switch {
		case prefix != "" && prefix != component:
			return nil, fmt.Errorf("--feature-gates: %w", usertext.Unknown("component", prefix, []string{component}))
		case len(prefixes) > 1:
			return nil, fmt.Errorf("--feature-gates: put %s: before every feature gate or before none, as kube-scheduler requires", component)
		case name == "":
			return nil, fmt.Errorf("--feature-gates: %q names no feature gate", pair)
		case err != nil:
			return nil, fmt.Errorf("--feature-gates: %s takes =true or =false, not %q", name, value)
		}
		features[trace.Feature(name)] = on
	}
	return features, nil
}
