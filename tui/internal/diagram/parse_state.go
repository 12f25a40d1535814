package diagram

import (
	"slices"
	"strings"
)

type stateParser struct {
	*graph
	open scopes
	line int
	// terminals holds the start and the end of each group, by their glyph.
	terminals map[terminal]*node
	// declared is the state of the last statement, if a brace may still open it.
	declared *node
	// note is the one whose lines are being read, and noteLine where it began.
	note     *node
	noteLine int
}

type terminal struct {
	group *node
	glyph string
}

const stateID = `(\[\*\]|[^\s:{}"\[\]<>;|-]+(?:-[^\s:{}"\[\]<>;|-]+)*)(?::::[\w-]+)?`

var (
	transition    = pattern(`^` + stateID + `\s*-->\s*` + stateID + `\s*(?::(.*))?$`)
	stateText     = pattern(`^` + stateID + `\s*(?::(.*))?$`)
	stateDeclared = pattern(`^(?i:state)\s+(?:("[^"]*")\s+as\s+)?` + stateID +
		`(?:\s+as\s+("[^"]*"))?\s*(?:(?:<<|\[\[)(fork|join|choice)(?:>>|\]\])|(\{.*)|:(.*))?$`)
	stateNote = pattern(`^(?i:note\s+(?:left|right)\s+of)\s+` + stateID + `\s*(?::(.*))?$`)
	looseNote = pattern(`^(?i:note)\s+("[^"]*")\s+as\s+(\S+)$`)
)

func parseState(src *source, g *graph) error {
	p := &stateParser{graph: g, terminals: map[terminal]*node{}}
	if err := src.each(p.readLine, func() bool { return g.tooLarge() || len(p.open) > maxDepth }); err != nil {
		return err
	}
	if p.note != nil {
		return unclosed(p.noteLine)
	}
	for _, n := range g.nodes {
		// A frame, a dot and a bar have no compartment for their descriptions.
		if len(n.sections) > 0 && n.shape != rounded {
			n.label, n.sections = strings.Join(append([]string{n.label}, n.sections[0]...), "\n"), nil
			if n.shape != frame {
				n.shape = diamond
			}
		}
	}
	return p.open.allClosed()
}

func (p *stateParser) readLine(number int, line string) bool {
	p.line = number
	switch {
	case p.note == nil:
		return line[0] == '#' || p.read(withoutComment(line))
	case strings.EqualFold(line, "end note"):
		p.note = nil
	default:
		p.note.label = strings.TrimSpace(p.note.label + "\n" + label(line))
	}
	return true
}

func (p *stateParser) read(text string) bool {
	for _, s := range statements(text, func(s string) bool { return strings.Contains(s, "-->") }) {
		closers := 0
		for ; strings.HasSuffix(s, "}") && strings.Count(s, "}") > strings.Count(s, "{") && closers < len(p.open); closers++ {
			s = strings.TrimSpace(s[:len(s)-1])
		}
		if s != "" && !p.statement(s) {
			return false
		}
		for range closers {
			if p.open.group() != nil && p.open.group().shape == region {
				p.open.pop()
			}
			if !p.open.pop() {
				return false
			}
		}
	}
	return true
}

func (p *stateParser) statement(s string) bool {
	declared := p.declared
	p.declared = nil
	if m := transition().FindStringSubmatch(s); m != nil {
		p.edges = append(p.edges, &edge{from: p.state(m[1], "●"), to: p.state(m[2], "◉"), head: end{tip: arrowTip}, label: label(m[3])})
	} else if m := stateDeclared().FindStringSubmatch(s); m != nil && m[2] != "[*]" {
		return p.declare(m)
	} else if m := stateNote().FindStringSubmatch(s); m != nil {
		if p.annotate(p.state(m[1], "●"), label(m[2])); !strings.Contains(s, ":") {
			p.note, p.noteLine = p.nodes[len(p.nodes)-1], p.line
		}
	} else if m := looseNote().FindStringSubmatch(s); m != nil {
		n := p.state(m[2], "●")
		n.shape, n.label = note, label(m[1])
	} else if s == "--" {
		return p.divide()
	} else if s == "{" && declared != nil {
		return p.enter(declared)
	} else if m := stateText().FindStringSubmatch(s); m != nil {
		describe(p.state(m[1], "●"), m[2])
	} else {
		return p.turn(s, p.open.group()) || s == "hide empty description" || onlyStyles(s, "classDef", "class", "style", "click", "scale")
	}
	return true
}

func (p *stateParser) declare(m []string) bool {
	n := p.state(m[2], "")
	if text := m[1] + m[3]; text != "" {
		n.label = label(text)
	}
	describe(n, m[6])
	switch {
	case m[4] != "" && n.shape == frame:
		return false
	case m[4] == "choice":
		n.shape, n.label = dot, "◇"
	case m[4] != "":
		n.shape = bar
	case m[5] != "":
		return p.enter(n) && p.read(m[5][1:])
	default:
		p.declared = n
	}
	return true
}

func describe(n *node, raw string) {
	if text := label(raw); text != "" {
		n.sections = [][]string{append(slices.Concat(n.sections...), strings.Split(text, "\n")...)}
	}
}

func (p *stateParser) enter(n *node) bool {
	if p.open.has(n) || len(p.open) > maxDepth {
		return false
	}
	n.shape, p.open = frame, append(p.open, scope{group: n, line: p.line})
	return true
}

// state returns the state with that id. As in Mermaid, it belongs to the last
// composite that names it. For [*] it is the open group's start or end, as glyph says.
func (p *stateParser) state(id, glyph string) *node {
	group := p.open.group()
	if id == "[*]" {
		key := terminal{group, glyph}
		if p.terminals[key] == nil {
			p.terminals[key] = p.add(dot, glyph, group)
		}
		return p.terminals[key]
	}
	n := p.node(id)
	if n.shape == rectangle {
		n.shape = rounded
	}
	if group != nil && !p.open.has(n) && !n.inside(group) && !group.inside(n) {
		n.parent = group
	}
	return n
}

// divide starts a composite's next concurrent region. The first time, what it holds so far becomes a region too.
func (p *stateParser) divide() bool {
	group := p.open.group()
	if group == nil {
		return false
	}
	if group.shape == region {
		p.open.pop()
		group = p.open.group()
	} else {
		first := p.add(region, "", group)
		for _, n := range p.nodes {
			if n.parent == group && n != first {
				n.parent = first
			}
		}
	}
	p.open = append(p.open, scope{group: p.add(region, "", group), line: p.open[len(p.open)-1].line})
	return true
}
