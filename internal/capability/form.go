package capability

import (
	"slices"
	"strings"
)

// This file describes a family of lines by one line whose words offer choices.
//
// In "add-queue q1|q2 |strict" the first word is the name. The second is q1 or
// q2. The third is strict or, since one of its choices is empty, left out.

// Form holds the choices for each word, the name first. The first choice of a word is its plainest.
type Form [][]string

// ParseForm reads a form.
func ParseForm(text string) (f Form) {
	for word := range strings.FieldsSeq(text) {
		f = append(f, strings.Split(word, "|"))
	}
	return f
}

// Name returns the first word.
func (f Form) Name() string { return f[0][0] }

func (f Form) String() string {
	words := make([]string, len(f))
	for i, choices := range f {
		words[i] = strings.Join(choices, "|")
	}
	return strings.Join(words, " ")
}

// Choose returns a line. It asks for one of n choices for each word that has several.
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

// Narrow returns the form with no choice left for each word that must be given and can be one of some words.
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

// Line returns the line with a number. Numbers past the last start again from the first.
func (f Form) Line(number int) []string {
	return f.Choose(func(n int) (digit int) {
		number, digit = number/n, number%n
		return digit
	})
}

// Number returns the number of a line that the form matches.
func (f Form) Number(words []string) (number int) {
	filled, _ := f.Match(words)
	for i, word := range slices.Backward(filled) {
		number = number*len(f[i]) + slices.Index(f[i], word)
	}
	return number
}

// Match reports whether a line is of this form. If so, it returns a word for
// each of the form's, which is empty where the line leaves it out.
func (f Form) Match(words []string) (filled []string, ok bool) {
	filled = make([]string, len(f))
	for _, word := range words {
		// Each word takes the first place that is free for it, so options may come in any order.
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

// Simpler returns the lines that differ from one that the form matches by an earlier choice for one word.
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
