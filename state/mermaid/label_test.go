package mermaid

import (
	"slices"
	"strings"
	"testing"
)

func textsOf(d *Diagram) []string {
	texts := []string{d.Title}
	for _, n := range d.Nodes {
		texts = append(texts, n.Label)
		texts = append(texts, slices.Concat(n.Sections...)...)
		for _, a := range n.Attributes {
			texts = append(texts, a[:]...)
		}
		if n.Parent != nil {
			texts = append(texts, n.Parent.Label)
		}
	}
	for _, e := range d.Edges {
		texts = append(texts, e.Label, e.Tail.Text, e.Head.Text)
	}
	for _, e := range d.Events {
		texts = append(texts, e.Label)
	}
	return texts
}

// The browser's tests read the same file, so the two views agree.
func TestATextReadsTheSameInEveryPlace(t *testing.T) {
	var cases struct {
		Places []string
		Texts  map[string]string
	}
	readJSON(t, "testdata/texts.json", &cases)
	for _, place := range cases.Places {
		for written, want := range cases.Texts {
			source := strings.Replace(place, "TEXT", written, 1)
			got := textsOf(parse(t, source))
			if !slices.ContainsFunc(got, func(s string) bool { return strings.Contains(s, want) }) {
				t.Errorf("%s\n got: %q\nwant: %q", source, got, want)
			}
		}
	}
}

func TestAnEntityIsTextAndNeverNotation(t *testing.T) {
	for written, want := range map[string]string{
		"#lt;b#gt;x#lt;/b#gt; #lt;br#gt;": "<b>x</b> <br>",
		"`#42;a#42;`":                     "*a*",
		"#35;35; #amp;lt; #semi;":         "#35; &lt; ;",
		"a#10;b":                          "a\nb",
		"a&#27b &foo; &notit;":            "a␛b &foo; &notit;",
	} {
		if got := label(written); got != want {
			t.Errorf("%s: got %q, want %q", written, got, want)
		}
	}
}
