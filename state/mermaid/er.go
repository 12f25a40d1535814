package mermaid

import (
	"cmp"
	"strings"
)

type erParser struct {
	*graph
	// subgraphs are kept apart from the entities, since one of each may have the same name.
	subgraphs map[string]*Node
}

const (
	erEntity      = `("[^"]+"|[\pL\pN_*]+(?:[-.][\pL\pN_]+)*)(?:\s*\[("[^"]*"|[^\]"]*)\])?(?::::\w+(?:[-,]\w+)*)?`
	erCardinality = `(\|\||\|o|o\||\}[|o]|[|o]\{|\b(?i:one or zero|zero or one|one or more|one or many|zero or more|zero or many|only one|one|many|u)\b|` +
		`\bmany\([01]\)|\b[01]\+|\b1\b)`
	erWord = "(`[^`]+`|[\\pL_*](?:[\\pL\\pN_*.?\\[\\]-]|\\([^()]*\\)|~[^\"]*~|<[^\"]*?>+)*)"
)

var (
	relationship = pattern(`^` + erEntity + `\s*` + erCardinality + `\s*(--|\.\.|\.-|-\.|(?i:to|optionally to))\s*` +
		erCardinality + `\s*` + erEntity + `\s*(?::(.*))?$`)
	erSubgraph  = pattern(`^(?i:subgraph)\s+("[^"]+"|[^\s"\[\]{}|:][^"\[\]{}|:]*?)\s*(?:\[(.*)\])?$`)
	entityHead  = pattern(`^` + erEntity + `\s*(\{.*)?$`)
	erAttribute = pattern(`^` + erWord + `\s+` + erWord + `((?:[\s,]+(?i:PK|FK|UK)\b)*)\s*("[^"]*")?[\s,;]*`)
)

func parseER(g *graph) error {
	p := &erParser{graph: g, subgraphs: map[string]*Node{}}
	if err := g.readLines(p.read, "it is neither an entity nor a relationship such as A ||--o{ B : has"); err != nil {
		return err
	}
	for id, group := range p.subgraphs {
		group.Unnamed = g.byID[id] != nil
	}
	return nil
}

func (p *erParser) read(line string) bool {
	// Mermaid has no comments after a statement here. They are let through, but 50%% is not one.
	if i := indexUnquoted(line, " %%"); i >= 0 {
		line = strings.TrimSpace(line[:i])
	}
	if p.open.inBody() {
		return p.readAttributes(line)
	}
	line = strings.TrimSuffix(line, ";")
	if m := relationship().FindStringSubmatch(line); m != nil {
		e := &Edge{From: p.related(m[1], m[2]), To: p.related(m[6], m[7]), Label: label(m[8]),
			Tail: End{Text: cardinality(m[3])}, Head: End{Text: cardinality(m[5])}}
		if m[4] != "--" && !strings.EqualFold(m[4], "to") {
			e.Stroke = Dotted
		}
		p.connect(e)
		// A second relationship on the line must not pass for a label.
		if relationship().MatchString(lastWords(quoted().ReplaceAllString(m[8], ""))) {
			return p.refuse("each relationship needs a line of its own")
		}
		return true
	}
	if m := erSubgraph().FindStringSubmatch(line); m != nil {
		return p.subgraph(m[1], m[2])
	}
	if strings.EqualFold(line, "end") && len(p.open) > 0 {
		return p.leave()
	}
	if m := entityHead().FindStringSubmatch(line); m != nil {
		n := p.entity(m[1], m[2])
		p.declaredHere(n)
		return m[3] == "" || p.enter(n) && p.readAttributes(strings.TrimSpace(m[3][1:]))
	}
	return p.turn(line, p.open.group()) || onlyStyles(line, "style", "classDef", "class")
}

// lastWords returns the three words before a label's colon, where a relationship would be.
func lastWords(s string) string {
	s, _, _ = strings.Cut(s, ":")
	words := strings.Fields(s)
	return strings.Join(words[max(len(words)-3, 0):], " ")
}

func (p *erParser) subgraph(name, title string) bool {
	id := unquote(name)
	group := p.subgraphs[id]
	if group == nil {
		group = p.add(Frame, label(cmp.Or(title, name)), nil)
		group.ID = id
		p.subgraphs[id] = group
	}
	p.open.name(group)
	return p.enter(group)
}

// related returns an end of a relationship. As in Mermaid, that is a subgraph
// only if the subgraph has ended, and no entity has its name.
func (p *erParser) related(name, alias string) *Node {
	id := unquote(name)
	if group := p.subgraphs[id]; group != nil && p.byID[id] == nil && !p.open.has(group) {
		return group
	}
	return p.entity(name, alias)
}

func (p *erParser) entity(name, alias string) *Node {
	n := p.node(unquote(name))
	p.open.name(n)
	if alias != "" {
		n.Label = label(alias)
		p.declaredHere(n)
	} else if n.Label == plain(n.ID) {
		n.Label = label(name)
	}
	return n
}

func (p *erParser) readAttributes(text string) bool {
	n := p.open.group()
	for text != "" && text != "}" {
		m := erAttribute().FindStringSubmatch(text)
		if m == nil {
			return p.refuse(notAnAttribute)
		}
		keys := strings.Join(strings.Fields(strings.ReplaceAll(m[3], ",", " ")), ",")
		n.Attributes = append(n.Attributes,
			Attribute{plain(generics(strings.Trim(m[1], "`"))), plain(strings.Trim(m[2], "`")), keys, visible(label(m[4]))})
		text = text[len(m[0]):]
	}
	return text == "" || p.leave()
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
