package trace

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/queueconform/queueconform/internal/usertext"
)

func parseStep(fields []string) (step Step, err error) {
	if step.Op, err = opWords.parse(fields[0]); err != nil {
		return step, usertext.Unknown("step", fields[0], slices.Concat(opWords.names, headerWords, []string{"and", "turn"}))
	}
	form, args := grammar[step.Op], fields[1:]
	if form.rest != nil {
		err = form.rest(&step, args)
		return step, err
	}
	for i, operand := range form.operands {
		if i == len(args) {
			return step, fmt.Errorf("%s needs %s", step.Op, operand.what)
		}
		if err := operand.read(&step, args[i]); err != nil {
			return step, err
		}
	}
	for _, arg := range args[len(form.operands):] {
		if err := form.readOption(&step, arg); err != nil {
			return step, err
		}
	}
	if form.finish != nil {
		err = form.finish(&step)
	}
	return step, err
}

func (f syntax) readOption(step *Step, arg string) error {
	word, value, hasValue := strings.Cut(arg, "=")
	if hasValue {
		word += "="
	}
	var valid []string
	for _, option := range f.options {
		switch option.word {
		case "":
			return option.read(step, arg)
		case word:
			return option.read(step, value)
		}
		valid = append(valid, option.word)
	}
	return usertext.Unknown("option of "+f.name, word, valid)
}

var validWord = regexp.MustCompile(`^[a-z0-9_./=,:-]{1,253}$`)

// readWords parses a custom step. It checks only the spelling, because only the target knows which custom steps exist.
func readWords(s *Step, words []string) error {
	if len(words) == 0 {
		return errors.New("do needs the name of one of the target's custom steps")
	}
	for _, word := range words {
		if !validWord.MatchString(word) {
			return fmt.Errorf("%s cannot be a word of a custom step: use up to 253 letters, digits and any of .,:-_/=", quote(word))
		}
	}
	s.Words = words
	return nil
}

func parseDuration(word string) (time.Duration, error) {
	d, err := time.ParseDuration(word)
	if err != nil || d < 0 {
		return 0, fmt.Errorf("%s is not a duration such as 1500ms, 10s or 5m", quote(word))
	}
	return d, nil
}

func quote(word string) string { return strconv.Quote(usertext.Clip(word)) }
