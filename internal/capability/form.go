package capability

import (
	"slices"
	"strings"
)

// Form is a pattern for the lines of a step. It holds the choices for each word, the simplest choice first.
// In "add-queue q1|q2 |strict" the first word is the step's name, and the second is q1 or q2. The third word has an empty choice,
// so it is either left out or "strict".
type Form [][]string

// ParseForm parses a form such as "add-queue q1|q2 |strict".
func ParseForm(text string) (f Form) {
	for word := range strings.FieldsSeq(text) {
		f = append(f, strings.Split(word, "|"))
	}
	return f
}

// Name returns the step's name, which is the form's first word.
func (f Form) Name() string { return f[0][0] }

func (f Form) String() string {
	words := make([]string, len(f))
	for i, choices := range f {
		words[i] = strings.Join(choices, "|")
	}
	return strings.Join(words, " ")
}

// Choose builds a line. For each word that has n > 1 choices, choose(n) returns the index of the choice to use.
func (f Form) Choose(choose func(n int) int) (words []string) {
	for _, choices := range f {
		word := choices[0]
		if len(choices) > 1 {
			word = choices[choose(len(choices))]
		}
		if word != "" {
			words = append(words, word)
		}
	}
	return words
}

// Narrow returns a copy of the form in which each required word is fixed to the first of the given words that it allows.
func (f Form) Narrow(words []string) Form {
	narrow := slices.Clone(f)
	for i, choices := range f {
		first := slices.IndexFunc(words, func(word string) bool { return slices.Contains(choices, word) })
		if first >= 0 && !slices.Contains(choices, "") {
			narrow[i] = words[first : first+1]
		}
	}
	return narrow
}

// Line returns the line that has the given number, counting all lines of the form from 0. Larger numbers wrap around.
func (f Form) Line(number int) []string {
	return f.Choose(func(n int) (digit int) {
		number, digit = number/n, number%n
		return digit
	})
}

// Number is the inverse of [Form.Line]. The words must match the form.
func (f Form) Number(words []string) (number int) {
	filled, _ := f.Match(words)
	for i, word := range slices.Backward(filled) {
		number = number*len(f[i]) + slices.Index(f[i], word)
	}
	return number
}

// Match reports whether a line matches the form. If so, filled has a word for each position, with "" for an omitted word.
func (f Form) Match(words []string) (filled []string, ok bool) {
	filled = make([]string, len(f))
	for _, word := range words {
		// Each word takes the first free position that allows it, so options may come in any order.
		i := 0
		for i < len(f) && (filled[i] != "" || !slices.Contains(f[i], word)) {
			i++
		}
		if i == len(f) {
			return nil, false
		}
		filled[i] = word
	}
	for i, word := range filled {
		if !slices.Contains(f[i], word) {
			return nil, false
		}
	}
	return filled, words[0] == f.Name()
}

// Simpler returns every line that results from replacing one word with an earlier choice. The words must match the form.
func (f Form) Simpler(words []string) (lines [][]string) {
	filled, _ := f.Match(words)
	for i, word := range filled {
		for _, earlier := range f[i][:slices.Index(f[i], word)] {
			line := slices.Clone(filled)
			line[i] = earlier
			lines = append(lines, slices.DeleteFunc(line, func(word string) bool { return word == "" }))
		}
	}
	return lines
}
