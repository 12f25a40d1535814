package state

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/yourcall-mcp/yourcall/state/text"
)

// Limits that a transport has to know before it reads.
const (
	// MaxRequest is the most bytes in one MCP message or HTTP body.
	MaxRequest = 16 << 20
	// MaxImage is the most bytes in one image.
	MaxImage = 10 << 20
	// MaxText is the most bytes in a body, a message or a reply.
	MaxText = 256 << 10
)

const (
	maxSessionFile = 32 << 20
	maxLine        = 500 // characters in a title or label
	maxPerCall     = 500 // threads
	maxUnresolved  = 2000
	maxList        = 50 // options, tags, quick replies, pros, cons or images of one thread
)

// input cleans values on their way in. It keeps the first refusal, so that a
// rule can clean all its fields and check once.
type input struct{ err error }

func (in *input) fail(err error) { in.err = cmp.Or(in.err, err) }

// line returns s as one trimmed line.
func (in *input) line(what, s string) string {
	s = text.OneLine(s)
	if n := utf8.RuneCountInString(s); n > maxLine {
		in.fail(tooLarge("%s has %d characters; the limit is %d. Shorten it.", what, n, maxLine))
	}
	return s
}

// text returns s with its words, lines and tabs as they are.
func (in *input) text(what, s string) string {
	if len(s) > MaxText {
		in.fail(tooLarge("%s is %d bytes; the limit is 256 KiB. Shorten it, or give a file's path.", what, len(s)))
		return ""
	}
	return strings.ToValidUTF8(s, "\uFFFD")
}

// typed is text for what a person or a teammate wrote, whose lines may end in CRLF.
func (in *input) typed(what, s string) string {
	return in.text(what, strings.ReplaceAll(s, "\r\n", "\n"))
}

// lines returns list as lines, without blanks and repeats.
func (in *input) lines(what string, list []string) []string {
	if len(list) > maxList {
		in.fail(tooLarge("There are %d %s; the limit is %d. Give fewer.", len(list), what, maxList))
		return nil
	}
	var out []string
	for _, s := range list {
		if s = in.line("One of the "+what, s); s != "" && !slices.Contains(out, s) {
			out = append(out, s)
		}
	}
	return out
}

// oneOf returns the member of valid that s spells in any letter case, or "" for "".
func oneOf[T ~string](in *input, what string, s T, valid ...T) T {
	names := make([]string, len(valid))
	for i, v := range valid {
		if strings.EqualFold(strings.TrimSpace(string(s)), string(v)) {
			return v
		}
		names[i] = string(v)
	}
	if s != "" {
		in.fail(invalid("%q is not a %s. Use one of: %s.", clip(string(s)), what, strings.Join(names, ", ")))
	}
	return ""
}

func blank(s string) bool { return strings.TrimSpace(s) == "" }

// clip shortens outside text for an error message.
func clip(s string) string { return text.Clip(s) }

// shortTitle returns the start of a text as a thread's title.
func shortTitle(s string) string {
	const most = 200
	return text.Cut(text.OneLine(s), most)
}
