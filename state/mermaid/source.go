package mermaid

import (
	"slices"
	"strings"
)

// source is a diagram's text, with what all kinds share taken out.
type source struct {
	name, kind string // its first word, as written and in lower case
	title      string
	// lines keep their numbers: the first word, comments and the like are blanked.
	lines []string
	// written has the lines as they were, for errors.
	written []string
	// first is the index of the line that has the first word.
	first int
}

var (
	frontTitle = pattern(`^title:\s*(.*)$`)
	accessible = pattern(`^acc(?:Title|Descr)\s*([:{])`)
	header     = pattern(`^\s*([A-Za-z][\w-]*):?`)
	mayLink    = pattern(`[{;]|--|\.\.|->|-[x)]`)
)

func readSource(text string) (*source, error) {
	if len(text) > maxSource {
		return nil, ErrTooLarge
	}
	text = strings.ReplaceAll(strings.TrimPrefix(text, "\uFEFF"), "\r\n", "\n")
	s := &source{lines: strings.Split(text, "\n")}
	s.written = slices.Clone(s.lines)
	tooLong := func(line string) bool { return len(line) > maxLine }
	if len(s.lines) > maxLines || slices.ContainsFunc(s.lines, tooLong) {
		return nil, ErrTooLarge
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
				return nil, ErrNotMermaid
			}
			s.name, s.kind = m[1], strings.ToLower(m[1])
			s.first = i
			s.lines[i] = s.lines[i][len(m[0]):]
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
		return nil, ErrEmpty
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
		s.lines[j] = ""
		if found {
			s.lines[j] = rest
			return j, nil
		}
	}
	return 0, s.errorAt(i+1, neverClosed)
}
