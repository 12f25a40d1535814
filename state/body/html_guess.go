package body

import (
	"regexp"
	"strings"
	"sync"

	"golang.org/x/net/html"
)

var (
	wholePage = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?i)<(?:!doctype html|html[\s>])`) })
	styledTag = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)<style[\s>]|<[a-z][^<>]*\s(?:class|style|data-theme)=`)
	})
	// markdownInside matches what only Markdown would draw: a fence, or a block after an empty line.
	markdownInside = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("(?m)^ {0,3}(?:```|~~~)|\n[ \t\r]*\n(?:#{1,6} |[-*>|] |1\\. |\\*\\*)")
	})
)

// LooksLikeHTML reports whether a body that names no format is a mock-up: styled markup from its first
// character to its last. Markdown that only uses some tags, or that is about them, is not.
func LooksLikeHTML(source string) bool {
	source = strings.TrimSpace(source)
	switch {
	case !strings.HasPrefix(source, "<") || !strings.HasSuffix(source, ">"):
		return false
	case wholePage().MatchString(source):
		return true
	case !styledTag().MatchString(source) || markdownInside().MatchString(source):
		return false
	}
	page, err := ParseHTML(source)
	if err != nil {
		return false
	}
	for n := range page.Root.Descendants() {
		if n.Type == html.TextNode && n.Parent.Data == "body" && strings.Trim(n.Data, white) != "" {
			return false // There are words between the elements.
		}
	}
	return true
}
