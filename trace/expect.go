package trace

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Subject is what an expectation is about.
type Subject uint8

// The subjects.
const (
	// PendingGauge is the pending gauge of the pool called Name.
	PendingGauge Subject = iota
	// PluginGauge is the gauge of the plugin called Name.
	PluginGauge
	// NominatedPods are the pods nominated to the node called Name.
	NominatedPods
	// PublishedPods are the unbound pods whose status names the node called Name.
	PublishedPods
	// AssumedPods are the pods assumed on the node called Name.
	AssumedPods
	// PodPlace is the place of the pod called Name.
	PodPlace
)

var (
	subjectWords = words[Subject]{"expectation", []string{"pending", "plugin", "nominated", "published", "assumed"}}
	poolWords    = words[Place]{"pool", placeWords.names[Active : Pending+1]}
)

// Expectation is one claim of an expect line.
type Expectation struct {
	Subject Subject
	Name    string
	// Want is a place, a whole number, or sorted pod names joined by commas.
	Want string
}

func (e Expectation) String() string {
	if e.Subject == PodPlace {
		return e.Name + " " + e.Want
	}
	return subjectWords.name(e.Subject) + "." + e.Name + "=" + e.Want
}

// names returns the pods and the node that a claim mentions, each as its kind and its name.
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
		return errors.New("expect needs a claim, such as \"a active\" or \"pending.gated=1\"")
	}
	for len(args) > 0 {
		var claim Expectation
		var err error
		switch key, value, isReading := strings.Cut(args[0], "="); {
		case isReading:
			claim, err = parseReading(key, value)
			args = args[1:]
		case len(args) == 1:
			err = fmt.Errorf("expect needs a place or a value after %s", quote(key))
		default:
			claim, err = parsePlace(key, args[1])
			args = args[2:]
		}
		if err != nil {
			return err
		}
		s.Expectations = append(s.Expectations, claim)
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

func parseReading(key, value string) (claim Expectation, err error) {
	word, name, _ := strings.Cut(key, ".")
	claim.Name = name
	if claim.Subject, err = subjectWords.parse(word); err != nil {
		return claim, err
	}
	parseValue := parseCount
	switch claim.Subject {
	case PendingGauge:
		_, err = poolWords.parse(name)
	case PluginGauge:
		_, err = pluginWords.parse(name)
	default:
		_, err = parseName("node", name)
		parseValue = parsePods
	}
	if err == nil {
		claim.Want, err = parseValue(value)
	}
	return claim, err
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
