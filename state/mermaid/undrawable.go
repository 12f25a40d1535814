package mermaid

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"
)

// mermaidsLimit is the most characters that Mermaid takes.
const mermaidsLimit = 50_000

var (
	// wrapping is what the browser drops from around a diagram.
	wrapping = pattern("^\\s*```\\w*[ \t]*\r?\n|^\\s*mermaid[ \t]*\r?\n")
	// simpleLabel is a node's or a link's label in which nothing needs mending.
	simpleLabel = pattern(`\["[^"]*"\]|\[[^][(){}"|]+\]|\([^][(){}"|]+\)|\{[^][(){}"|]+\}|\|[^][(){}"|]+\|`)

	// mendable matches a line with a keyword, or with two labels that the browser would take for one.
	mendable = pattern(`^(?:end|subgraph|(?:de)?activate)\b|direction|[\])}]\s*(?:[^-=\s]|=>|->).*[\])}]`)

	// These match lines that the browser does not mend, and in which Mermaid takes nothing that Parse does not.
	plainFlow      = pattern(`^(?:[\pL\pN_ \t]|-->|---|-\.->|==>| => |\b:? ?->>|\b ?: [\pL\pN]|\b\?)+$`)
	plainMessage   = pattern(`^\pL[\pL\pN_ \t]*(?:(?:=>|==>|<--?|→|\.\.>|--->)[\pL\pN_ \t]+)?(?::[^;]*)?$|^\pL[\pL\pN_ \t]*--?>>?[ \t]*(?::[^;]*)?$`)
	plainAttribute = pattern(`^\pL[\w \t]*$|^\w+:[ \t]+\w+$`)
	endsOpen       = pattern(`\w[[({][^][(){}"|]*$`)
	thinArrow      = pattern(`^(?:\w+|\[\*\])[ \t]+->>?[ \t]+(?:\w+|\[\*\])[ \t]*(?::[^;]*)?$`)
	wrongRelation  = pattern(`^\w+[ \t]+(?:-->|->|=>|--|\|\|--|--o\{)[ \t]+\w+[ \t]*(?::[^;]*)?$`)
)

// Undrawable returns the reason why the browser cannot draw a diagram, or nil if it may.
// It draws more than [Parse] reads, and mends common slips, so most of Parse's
// errors prove nothing. Only those that Mermaid is known to share are returned.
func Undrawable(text string) error {
	if utf8.RuneCountInString(text) > mermaidsLimit {
		return errors.New("It is over 50,000 characters long.")
	}
	for range 2 {
		text = wrapping().ReplaceAllStringFunc(text, func(line string) string { return strings.Repeat("\n", strings.Count(line, "\n")) })
	}
	src, err := readSource(text)
	if errors.Is(err, ErrEmpty) || errors.Is(err, ErrNotMermaid) && !strings.Contains(text, "%%{") {
		return err
	}
	if err != nil {
		return nil
	}
	_, err = Parse(text)
	var line *LineError
	if errors.Is(err, ErrNotMermaid) && !startsLikeAKind(src.kind) || errors.As(err, &line) && src.beyondRepair(line) {
		return err
	}
	return nil
}

// startsLikeAKind reports whether Mermaid, which looks only at how a word starts, may know it.
func startsLikeAKind(word string) bool {
	kinds := slices.AppendSeq(strings.Fields(browserKinds), maps.Keys(parsers))
	return slices.ContainsFunc(kinds, func(kind string) bool { return strings.HasPrefix(word, kind) })
}

func (s *source) beyondRepair(e *LineError) bool {
	line := strings.TrimSpace(s.written[e.Line-1])
	switch {
	case e.Reason == neverClosed || e.Reason == closesNothing || strings.Contains(e.Reason, belongsIn):
		return true
	case s.kind != "erdiagram" && mendable().MatchString(line):
		return false
	case strings.HasPrefix(s.kind, "state") || strings.HasPrefix(s.kind, "class"):
		return thinArrow().MatchString(line)
	case s.kind == "sequencediagram":
		return plainMessage().MatchString(line)
	case s.kind == "erdiagram" && e.Reason == notAnAttribute:
		return plainAttribute().MatchString(line)
	case s.kind == "erdiagram":
		return wrongRelation().MatchString(line)
	case s.kind != "flowchart" && s.kind != "graph":
		return false
	case e.Reason == openBracket:
		// The browser takes any later bracket in the line for the end of the label.
		return endsOpen().MatchString(line) && !strings.ContainsAny(simpleLabel().ReplaceAllString(strings.Join(s.lines[e.Line:], " "), ""), `])}`)
	}
	return plainFlow().MatchString(simpleLabel().ReplaceAllString(line, ""))
}
