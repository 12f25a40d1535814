package body

import (
	"fmt"
	"testing"
)

func TestImagesAreFoundHoweverTheyAreNamed(t *testing.T) {
	for source, want := range map[string]string{
		"One\ntwo ![a](a.png \"Title\")\n\n![b][ref]\n\n[ref]: <b c.png>":   "[{a.png 2} {b c.png 4}]",
		"![a](shots/Screen Shot (2) at 9.41.png) and ![b](b.png) or c.png)": "[{shots/Screen Shot (2) at 9.41.png 1} {b.png 1}]",
		`![a](a.png "see b.png")`:                                   "[{a.png 1}]",
		"Text\n| a |\n|---|\n| <img width=200 src='a&amp;b.png'> |": "[{a&b.png 4}]",
		"[![a](a.png)](https://example.com)":                        "[{a.png 1}]",
		"`![a](a.png)`\n\n```\n<img src=\"a.png\">\n```":            "[]",
		`It emits <img src="a.png">, and <img src=x onerror=f()>`:   "[]",
	} {
		if got := fmt.Sprint(Images(source, Markdown)); got != want {
			t.Errorf("%q has %s, want %s", source, got, want)
		}
	}
}
