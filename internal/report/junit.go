package report

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"strconv"
	"strings"
)

type junitSuite struct {
	Name       string          `xml:"name,attr"`
	Tests      int             `xml:"tests,attr"`
	Failures   int             `xml:"failures,attr"`
	Errors     int             `xml:"errors,attr"`
	Skipped    int             `xml:"skipped,attr"`
	Timestamp  string          `xml:"timestamp,attr,omitempty"`
	Properties []junitProperty `xml:"properties>property"`
	Cases      []junitCase     `xml:"testcase"`
}

type junitProperty struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value,attr"`
}

type junitCase struct {
	Class   string     `xml:"classname,attr"`
	Name    string     `xml:"name,attr"`
	Failure *junitNote `xml:"failure"`
	Error   *junitNote `xml:"error"`
	Skipped *junitNote `xml:"skipped"`
}

type junitNote struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// junit renders a test suite for each target, with a case for each bug, each unbroken rule, and each skipped step or stored trace.
func junit(reports []Report) ([]byte, error) {
	var doc struct {
		XMLName xml.Name     `xml:"testsuites"`
		Suites  []junitSuite `xml:"testsuite"`
	}
	for _, r := range reports {
		doc.Suites = append(doc.Suites, r.suite())
	}
	data, err := xml.MarshalIndent(doc, "", "  ")
	return []byte(xml.Header + string(data) + "\n"), err
}

func (r *Report) suite() junitSuite {
	s := junitSuite{Name: r.Target, Properties: []junitProperty{{"conform", r.Conform}, {"seed", strconv.FormatUint(r.Seed, 10)}}}
	if !r.Started.IsZero() {
		s.Timestamp = r.Started.Format("2006-01-02T15:04:05")
	}
	// Jenkins treats the text before a dot as a package name, which would split a version number.
	class := strings.ReplaceAll(r.Target, ".", "_")
	for _, bug := range r.Bugs() {
		c := junitCase{Class: class, Name: bug.caseName()}
		note := &junitNote{Message: Escape(fmt.Sprintf("%s, %s severity: %s", bug.StatusLabel(), bug.Severity, bug.Message)), Text: r.Describe(bug, false)}
		switch {
		case !bug.needsAttention():
			c.Skipped = note
			s.Skipped++
		case bug.Status == Undecided:
			c.Error = note
			s.Errors++
		default:
			c.Failure = note
			s.Failures++
		}
		s.Cases = append(s.Cases, c)
	}
	for _, rule := range r.Rules {
		c := junitCase{Class: class, Name: rule.Rule}
		switch rule.Status {
		case Broken:
			continue
		case Skipped, Unexercised:
			c.Skipped = &junitNote{Message: cmp.Or(rule.Reason, string(rule.Status))}
			s.Skipped++
		}
		s.Cases = append(s.Cases, c)
	}
	skip := func(name, reason string) {
		s.Cases = append(s.Cases, junitCase{Class: class, Name: Escape(name), Skipped: &junitNote{Message: reason}})
		s.Skipped++
	}
	for _, step := range r.Without {
		skip(stepRow(step), leftOut)
	}
	for _, stored := range r.Skipped {
		skip(stored.Trace, stored.Reason)
	}
	if r.Verdict == Inconclusive {
		s.Cases = append(s.Cases, junitCase{Class: class, Name: "verdict", Error: &junitNote{Message: r.Reason}})
		s.Errors++
	}
	s.Tests = len(s.Cases)
	return s
}

// caseName returns a name that is the same in every run, so that a CI server can track the bug.
func (b Bug) caseName() string {
	name := b.ID
	switch {
	case b.Status == Fixed:
		name += " in " + b.File
	case b.Upstream != nil:
		name = b.Upstream.Title
	case b.Where != "":
		name += " in " + b.Where
	}
	if b.Status == BaseOnly {
		name += " (base only)"
	}
	return Escape(name)
}
