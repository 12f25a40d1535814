package diagram

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// source is a diagram's text, with what all kinds share taken out.
type source struct {
	name, kind string // its first word, as written and in lower case
	title      string
	// lines keep their numbers: the first word, comments and the like are blanked.
	lines []string
	first int
}

var (
	frontTitle = pattern(`^title:\s*(.*)$`)
	accessible = pattern(`^acc(?:Title|Descr)\s*([:{])`)
	header     = pattern(`^\s*([A-Za-z][\w-]*):?`)
	turning    = pattern(`(?i)^direction\s+(TB|TD|BT|LR|RL)$`)
	quoted     = pattern(`"[^"]*"`)
	anyLink    = pattern(`--[->]|==[=>]|\.->|-\.-|~~~|->>`)
	mayLink    = pattern(`[{;]|--|\.\.|->|-[x)]`)
	entityEnd  = pattern(`[&#]\w+$`)
)

func readSource(text string) (*source, error) {
	text = strings.ReplaceAll(strings.TrimPrefix(text, "\uFEFF"), "\r\n", "\n")
	s := &source{lines: strings.Split(text, "\n")}
	if len(s.lines) > maxLines || slices.ContainsFunc(s.lines, func(line string) bool { return len(line) > maxLine }) {
		return nil, errTooLarge
	}
	begun := false // only before any other statement can "title" be nothing but the title
	for i := 0; i < len(s.lines); i++ {
		line := strings.TrimSpace(s.lines[i])
		closer := ""
		switch {
		case line == "":
		case s.name == "" && line == "---":
			closer, s.lines[i] = "---", ""
		case strings.HasPrefix(line, "%%{"):
			closer = "}%%"
		case strings.HasPrefix(line, "%%"), line == "```" || s.name == "" && line == "```mermaid":
			s.lines[i] = ""
		case strings.HasPrefix(line, "acc") && accessible().MatchString(line):
			if accessible().FindStringSubmatch(line)[1] == "{" {
				closer = "}"
			} else {
				s.lines[i] = ""
			}
		case s.name != "" && !begun && onlyStyles(line, "title") && !mayLink().MatchString(line):
			s.title, s.lines[i] = label(line[len("title"):]), ""
		case s.name != "":
			begun = true
		default:
			m := header().FindStringSubmatch(s.lines[i])
			if m == nil {
				return nil, errNotMermaid
			}
			s.name, s.kind, s.first, s.lines[i] = m[1], strings.ToLower(m[1]), i, s.lines[i][len(m[0]):]
		}
		if closer != "" {
			end, err := s.blankThrough(i, closer)
			if err != nil {
				return nil, err
			}
			i = end - 1
		}
	}
	if s.name == "" {
		return nil, errEmpty
	}
	return s, nil
}

// blankThrough blanks the source from line i to the end of closer, and returns that line.
func (s *source) blankThrough(i int, closer string) (int, error) {
	for j := i; j < len(s.lines); j++ {
		line := s.lines[j]
		_, rest, found := strings.Cut(line, closer)
		if closer == "---" {
			found = strings.TrimSpace(line) == closer
			if m := frontTitle().FindStringSubmatch(line); m != nil {
				s.title = label(strings.Trim(m[1], "' "))
			}
		}
		if s.lines[j] = ""; found {
			s.lines[j] = rest
			return j, nil
		}
	}
	return 0, unclosed(i)
}

var errNotMermaid = errors.New("This does not start like a Mermaid diagram.")

func (s *source) otherKind() error {
	known := strings.Fields(`architecture block c4component c4container c4context c4deployment c4dynamic gantt gitgraph info
		ishikawa journey kanban mindmap packet pie quadrantchart radar requirementdiagram sankey swimlane timeline treemap
		treeview venn wardley xychart zenuml`)
	if slices.Contains(known, strings.TrimSuffix(s.kind, "-beta")) {
		return fmt.Errorf("This kind of diagram (%s) is not drawn here.", s.name)
	}
	return errNotMermaid
}

func notUnderstood(line int, text string) error {
	return fmt.Errorf("Line %d was not understood: %s", line+1, ansi.Truncate(visible(text), 48, "…"))
}

func unclosed(line int) error { return fmt.Errorf("What line %d opens is never closed.", line+1) }

// each passes every line that is not blank to read, which reports whether it understood it.
func (s *source) each(read func(number int, line string) bool, full func() bool) error {
	for i, line := range s.lines {
		if line = strings.TrimSpace(line); line == "" || line == ";" {
			continue
		}
		if !read(i, line) {
			return notUnderstood(i, line)
		}
		if full() {
			return errTooLarge
		}
	}
	return nil
}

// statements splits a line at its semicolons. One that ends an entity, or that
// no statement follows, is taken as part of a text.
func statements(line string, starts func(string) bool) []string {
	parts := strings.Split(line, ";")
	var list []string
	start, at := 0, len(parts[0])
	for i, part := range parts[1:] {
		next := strings.TrimSpace(part)
		if !entityEnd().MatchString(parts[i]) && (next == "" || starts(next)) {
			list, start = append(list, strings.TrimSpace(line[start:at])), at+1
		}
		at += 1 + len(part)
	}
	return slices.DeleteFunc(append(list, strings.TrimSpace(line[start:])), func(s string) bool { return s == "" })
}

// withoutComment cuts off a %% comment that is not in quotes.
func withoutComment(line string) string {
	if i := indexUnquoted(line, "%%"); i >= 0 {
		return strings.TrimSpace(line[:i])
	}
	return line
}

func indexUnquoted(s, target string) int {
	inQuotes := false
	for i := range len(s) {
		if s[i] == '"' {
			inQuotes = !inQuotes
		} else if !inQuotes && strings.HasPrefix(s[i:], target) {
			return i
		}
	}
	return -1
}

// firstWord splits a statement at its first white space.
func firstWord(s string) (word, rest string) {
	if i := strings.IndexAny(s, " \t"); i >= 0 {
		return s[:i], strings.TrimSpace(s[i:])
	}
	return s, ""
}

// onlyStyles reports whether a statement starts with one of the keywords, and cannot hide an edge.
func onlyStyles(statement string, keywords ...string) bool {
	word, rest := firstWord(statement)
	return slices.Contains(keywords, word) && rest != "" && !strings.ContainsAny(rest[:1], "-=.~&:<>|{}[(@*") &&
		!anyLink().MatchString(quoted().ReplaceAllString(rest, ""))
}

func directionNamed(name string) direction {
	switch strings.ToUpper(name) {
	case "TB", "TD", "V":
		return down
	case "BT", "^":
		return up
	case "LR", ">":
		return right
	case "RL", "<":
		return left
	}
	return inherited
}

// turn reads a direction statement, for the group or else for the whole graph.
func (g *graph) turn(statement string, group *node) bool {
	m := turning().FindStringSubmatch(statement)
	switch {
	case m == nil:
		return false
	case group != nil:
		group.dir = directionNamed(m[1])
	default:
		g.dir = directionNamed(m[1])
	}
	return true
}

// scopes is the stack of groups that are open.
type scopes []scope

type scope struct {
	group *node
	line  int
	// named lists the nodes that were named in it.
	named []*node
}

func (s scopes) group() *node {
	if len(s) == 0 {
		return nil
	}
	return s[len(s)-1].group
}

func (s scopes) has(n *node) bool {
	return slices.ContainsFunc(s, func(open scope) bool { return open.group == n })
}

func (s *scopes) pop() bool {
	if len(*s) == 0 {
		return false
	}
	*s = (*s)[:len(*s)-1]
	return true
}

func (s scopes) allClosed() error {
	if len(s) > 0 {
		return unclosed(s[len(s)-1].line)
	}
	return nil
}

// generics turns Mermaid's List~int~ into List<int>.
func generics(s string) string {
	b, open := []byte(s), 0
	for i := 1; i < len(b); i++ {
		if b[i] != '~' {
			continue
		}
		if wordByte(b[i-1]) && i+1 < len(b) && (wordByte(b[i+1]) || strings.IndexByte("?*[(&", b[i+1]) >= 0 && open == 0) {
			b[i], open = '<', open+1
		} else if open > 0 {
			b[i], open = '>', open-1
		}
	}
	if open > 0 {
		return s
	}
	return string(b)
}

func wordByte(c byte) bool {
	return c == '_' || c >= 0x80 || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z'
}
