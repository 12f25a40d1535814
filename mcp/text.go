package mcp

import (
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/body"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// Nothing may pass for a notice. So free text, whoever wrote it, goes into a
// result through quote, and labels and titles through line. Both mark unsafe
// characters, since clients print results in a terminal.

// quote is for what somebody said, and quoteSource for the lines that they said it about.
func quote(s string) string { return prefixed("> ", s) }
func quoteSource(s string) string {
	return prefixed("| ", state.CutQuote(body.WithoutData(s), 12, 1200))
}

// prefixed starts every line of s with prefix, whatever kind of break ends the one before.
func prefixed(prefix, s string) string {
	s = strings.Map(func(r rune) rune {
		if strings.ContainsRune("\r\v\f\u0085\u2028\u2029", r) {
			return '\n'
		}
		return r
	}, strings.ReplaceAll(s, "\r\n", "\n"))
	return prefix + strings.ReplaceAll(text.Visible(s), "\n", "\n"+prefix)
}

func line(s string) string { return text.Visible(text.OneLine(s)) }

// start returns at most n bytes of s, in whole characters.
func start(s string, n int) string {
	if len(s) <= n {
		return s
	}
	for n > 0 && !utf8.RuneStart(s[n]) {
		n--
	}
	return s[:max(n, 0)]
}

// excerpt is outside text, short enough for an error.
func excerpt(s string) string { return text.Visible(text.Clip(s)) }

// capped joins names until they take about most bytes, and counts the rest.
func capped(names []string, most int) string { return joinWithin(names, ", ", most, " and %d more") }

// joinWithin joins parts until they take about most bytes. It gives at least one, and counts the rest in that format.
func joinWithin(parts []string, separator string, most int, rest string) string {
	size := 0
	for i, part := range parts {
		if size += len(part) + len(separator); size > most && i > 0 {
			return strings.Join(parts[:i], separator) + fmt.Sprintf(rest, len(parts)-i)
		}
	}
	return strings.Join(parts, separator)
}

func ago(t time.Time) string {
	switch d := max(time.Since(t), 0); {
	case d < time.Minute:
		return fmt.Sprintf("%ds ago", int(d.Seconds()))
	case d < time.Hour:
		return fmt.Sprintf("%dm ago", int(d.Minutes()))
	case d < 48*time.Hour:
		return fmt.Sprintf("%dh ago", int(d.Hours()))
	default:
		return fmt.Sprintf("%dd ago", int(d.Hours()/24))
	}
}
