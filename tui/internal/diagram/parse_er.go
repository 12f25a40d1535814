package diagram

import (
	"strings"
)

type erParser struct {
	*graph
	open       scopes
	attributes map[*node][]attribute
}

// attribute is a type, a name, its keys and a comment.
type attribute [4]string

const (
	erEntity      = `("[^"]+"|[\pL\pN_*]+(?:[-.][\pL\pN_]+)*)(?:\s*\[("[^"]*"|[^\]"]*)\])?(?::::\w+(?:[-,]\w+)*)?`
	erCardinality = `(\|\||\|o|o\||\}[|o]|[|o]\{|\b(?i:one or zero|zero or one|one or more|one or many|zero or more|zero or many|only one|one|many|u)\b|` +
		`\bmany\([01]\)|\b[01]\+|\b1\b)`
	erWord = "(`[^`]+`|[\\pL_*](?:[\\pL\\pN_*.?\\[\\]-]|\\([^()]*\\)|~[^\"]*~|<[^\"]*?>+)*)"
)

var (
	relationship = pattern(`^` + erEntity + `\s*` + erCardinality + `\s*(--|\.\.|\.-|-\.|(?i:to|optionally to))\s*` +
		erCardinality + `\s*` + erEntity + `\s*(?::(.*))?$`)
	entityHead  = pattern(`^` + erEntity + `\s*(\{.*)?$`)
	erAttribute = pattern(`^` + erWord + `\s+` + erWord + `((?:[\s,]+(?i:PK|FK|UK)\b)*)\s*("[^"]*")?[\s,;]*`)
)

func parseER(src *source, g *graph) error {
	p := &erParser{graph: g, attributes: map[*node][]attribute{}}
	if err := src.each(p.read, g.tooLarge); err != nil {
		return err
	}
	for n, attributes := range p.attributes {
		n.sections = [][]string{tabulate(attributes)}
	}
	return p.open.allClosed()
}

func (p *erParser) read(number int, line string) bool {
	line = withoutComment(line)
	if len(p.open) > 0 {
		return p.readAttributes(line)
	}
	line = strings.TrimSuffix(line, ";")
	if m := relationship().FindStringSubmatch(line); m != nil {
		e := &edge{from: p.entity(m[1], m[2]), to: p.entity(m[6], m[7]), label: label(m[8]),
			tail: end{text: cardinality(m[3])}, head: end{text: cardinality(m[5])}}
		if m[4] != "--" && !strings.EqualFold(m[4], "to") {
			e.stroke = dotted
		}
		p.edges = append(p.edges, e)
		// A second relationship on the line must not pass for a label.
		return !relationship().MatchString(lastWords(quoted().ReplaceAllString(m[8], "")))
	}
	if m := entityHead().FindStringSubmatch(line); m != nil {
		if n := p.entity(m[1], m[2]); m[3] != "" {
			p.open = append(p.open, scope{group: n, line: number})
			return p.readAttributes(strings.TrimSpace(m[3][1:]))
		}
		return true
	}
	return p.turn(line, nil) || onlyStyles(line, "style", "classDef", "class")
}

// lastWords returns the three words before a label's colon, where a relationship would be.
func lastWords(s string) string {
	s, _, _ = strings.Cut(s, ":")
	words := strings.Fields(s)
	return strings.Join(words[max(len(words)-3, 0):], " ")
}

func (p *erParser) entity(name, alias string) *node {
	n := p.node(unquote(name))
	if alias != "" {
		n.label = label(alias)
	} else if n.label == n.id {
		n.label = label(name)
	}
	return n
}

func (p *erParser) readAttributes(text string) bool {
	n := p.open.group()
	for text != "" && text != "}" {
		m := erAttribute().FindStringSubmatch(text)
		if m == nil {
			return false
		}
		keys := strings.Join(strings.Fields(strings.ReplaceAll(m[3], ",", " ")), ",")
		p.attributes[n] = append(p.attributes[n],
			attribute{plain(generics(strings.Trim(m[1], "`"))), plain(strings.Trim(m[2], "`")), keys, visible(label(m[4]))})
		text = text[len(m[0]):]
	}
	return text == "" || p.open.pop()
}

// cardinality spells out a crow's foot, which no terminal has a glyph for.
func cardinality(written string) string {
	switch strings.ToLower(written) {
	case "|o", "o|", "one or zero", "zero or one":
		return "0..1"
	case "}o", "o{", "zero or more", "zero or many", "many(0)", "0+", "many":
		return "0..*"
	case "}|", "|{", "one or more", "one or many", "many(1)", "1+":
		return "1..*"
	case "u":
		return "parent"
	}
	return "1"
}

// tabulate sets the attributes in columns.
func tabulate(attributes []attribute) []string {
	var widths [4]int
	for _, a := range attributes {
		for i, text := range a {
			widths[i] = max(widths[i], textWidth(text))
		}
	}
	rows := make([]string, len(attributes))
	for r, a := range attributes {
		for i, text := range a {
			if widths[i] > 0 {
				rows[r] += text + strings.Repeat(" ", min(widths[i]-textWidth(text), 32)+1)
			}
		}
		rows[r] = strings.TrimRight(rows[r], " ")
	}
	return rows
}
