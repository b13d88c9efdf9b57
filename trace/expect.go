package trace

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Subject says what an [Expectation] checks.
type Subject uint8

// The subjects. Name in their comments is [Expectation.Name].
const (
	// PendingGauge is the pending gauge of the pool called Name, as in "expect pending.gated=1".
	PendingGauge Subject = iota
	// PluginGauge is the gauge of pods rejected by the plugin called Name, as in "expect plugin.fit=1".
	PluginGauge
	// NominatedPods are the pods nominated to the node called Name.
	NominatedPods
	// PublishedPods are the unbound pods whose status.nominatedNodeName is Name.
	PublishedPods
	// AssumedPods are the pods assumed on the node called Name.
	AssumedPods
	// BoundPods are the pods bound to the node called Name.
	BoundPods
	// PodPlace is the place of the pod called Name.
	PodPlace
)

var (
	subjectWords = words[Subject]{"expectation", []string{"pending", "plugin", "nominated", "published", "assumed", "bound"}}
	poolWords    = words[Place]{"pool", placeWords.names[Active : Pending+1]}
)

// Expectation is one assertion on an expect line, such as "a active" or "pending.gated=1".
type Expectation struct {
	Subject Subject
	Name    string
	// Want is the expected value: a place, a whole number, or sorted pod names joined by commas.
	Want string
}

func (e Expectation) String() string {
	if e.Subject == PodPlace {
		return e.Name + " " + e.Want
	}
	return subjectWords.name(e.Subject) + "." + e.Name + "=" + e.Want
}

// names returns the pods and the node that the expectation mentions, as pairs such as {"pod", "a"}.
func (e Expectation) names() (names [][2]string) {
	switch e.Subject {
	case PendingGauge, PluginGauge:
		return nil
	case PodPlace:
		return [][2]string{{"pod", e.Name}}
	default:
		for pod := range strings.FieldsFuncSeq(e.Want, func(r rune) bool { return r == ',' }) {
			names = append(names, [2]string{"pod", pod})
		}
		return append(names, [2]string{"node", e.Name})
	}
}

func readExpectations(s *Step, args []string) error {
	if len(args) == 0 {
		return errors.New("expect needs something to check, such as \"a active\" or \"pending.gated=1\"")
	}
	for len(args) > 0 {
		var expectation Expectation
		var err error
		switch key, value, isReading := strings.Cut(args[0], "="); {
		case isReading:
			expectation, err = parseReading(key, value)
			args = args[1:]
		case len(args) == 1:
			err = fmt.Errorf("expect needs a place or a value after %s", quote(key))
		default:
			expectation, err = parsePlace(key, args[1])
			args = args[2:]
		}
		if err != nil {
			return err
		}
		s.Expectations = append(s.Expectations, expectation)
	}
	return nil
}

func parsePlace(pod, place string) (Expectation, error) {
	pod, err := parseName("pod", pod)
	if err != nil {
		return Expectation{}, err
	}
	_, err = placeWords.parse(place)
	return Expectation{Subject: PodPlace, Name: pod, Want: place}, err
}

func parseReading(key, value string) (expectation Expectation, err error) {
	word, name, _ := strings.Cut(key, ".")
	expectation.Name = name
	if expectation.Subject, err = subjectWords.parse(word); err != nil {
		return expectation, err
	}
	parseValue := parseCount
	switch expectation.Subject {
	case PendingGauge:
		_, err = poolWords.parse(name)
	case PluginGauge:
		_, err = pluginWords.parse(name)
	default:
		_, err = parseName("node", name)
		parseValue = parsePods
	}
	if err == nil {
		expectation.Want, err = parseValue(value)
	}
	return expectation, err
}

func parseCount(value string) (string, error) {
	n, err := strconv.Atoi(value)
	if err != nil {
		return "", fmt.Errorf("%s is not a whole number", quote(value))
	}
	return strconv.Itoa(n), nil
}

func parsePods(value string) (_ string, err error) {
	if value == "" {
		return "", nil
	}
	pods := strings.Split(value, ",")
	for i, pod := range pods {
		if pods[i], err = parseName("pod", pod); err != nil {
			return "", err
		}
	}
	slices.Sort(pods)
	return strings.Join(pods, ","), nil
}
