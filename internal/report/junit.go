package report

import (
	"cmp"
	"encoding/xml"
)

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Cases    []junitCase `xml:"testcase"`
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

// junit writes a suite for each target, with a case for each finding,
// for each rule without one, and for each step and stored trace that was skipped.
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
	s := junitSuite{Name: r.Target}
	for _, f := range r.Findings {
		c := junitCase{Class: r.Target, Name: f.Name()}
		if note := (&junitNote{Message: Plain(f.Message), Text: r.Describe(f)}); f.Status == Known {
			c.Skipped = note
			s.Skipped++
		} else {
			c.Failure = note
			s.Failures++
		}
		s.Cases = append(s.Cases, c)
	}
	for _, rule := range r.Rules {
		c := junitCase{Class: r.Target, Name: rule.Rule}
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
		s.Cases = append(s.Cases, junitCase{Class: r.Target, Name: Plain(name), Skipped: &junitNote{Message: reason}})
		s.Skipped++
	}
	for _, step := range r.Without {
		skip(stepRow(step), leftOut)
	}
	for _, stored := range r.Skipped {
		skip(stored.Trace, stored.Reason)
	}
	if r.Verdict == Inconclusive {
		s.Cases = append(s.Cases, junitCase{Class: r.Target, Name: "verdict", Error: &junitNote{Message: r.Reason}})
		s.Errors++
	}
	s.Tests = len(s.Cases)
	return s
}
