package mermaid

import (
	"slices"
	"strings"
)

type stateParser struct {
	*graph
	// terminals holds the start and the end of each group, by their glyph.
	terminals map[terminal]*Node
	// declared is the state of the last statement, if a brace may still open it.
	declared *Node
	// note is the one whose lines are being read.
	note *Node
}

type terminal struct {
	group *Node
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

func parseState(g *graph) error {
	p := &stateParser{graph: g, terminals: map[terminal]*Node{}}
	if err := g.readLines(p.readLine, "it is not a state, a note or one transition such as A --> B"); err != nil {
		return err
	}
	if p.note != nil {
		return g.src.errorAt(p.note.Line, neverClosed)
	}
	for _, n := range g.Nodes {
		// A frame, a dot and a bar have no compartment for their descriptions.
		if len(n.Sections) > 0 && n.Shape != Rounded {
			n.Label, n.Sections = strings.Join(append([]string{n.Label}, n.Sections[0]...), "\n"), nil
			if n.Shape != Frame {
				n.Shape = Diamond
			}
		}
	}
	return nil
}

func (p *stateParser) readLine(line string) bool {
	switch {
	case p.note == nil:
		return line[0] == '#' || p.read(withoutCommentBeforeText(line))
	case strings.EqualFold(line, "end note"):
		p.note = nil
	default:
		p.note.Label = strings.TrimSpace(p.note.Label + "\n" + label(line))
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
			if p.open.group() != nil && p.open.group().Shape == Region {
				p.leave()
			}
			if !p.leave() {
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
		from, to := p.state(m[1], "●"), p.state(m[2], "◉")
		p.connect(&Edge{From: from, To: to, Head: End{Tip: ArrowTip}, Label: label(m[3])})
	} else if m := stateDeclared().FindStringSubmatch(s); m != nil && m[2] != "[*]" {
		return p.declare(m)
	} else if m := stateNote().FindStringSubmatch(s); m != nil {
		note := p.annotate(p.state(m[1], "●"), label(m[2]))
		if !strings.Contains(s, ":") {
			p.note = note
		}
	} else if m := looseNote().FindStringSubmatch(s); m != nil {
		n := p.state(m[2], "●")
		n.Shape, n.Label = Note, label(m[1])
	} else if s == "--" {
		return p.divide()
	} else if s == "{" && declared != nil {
		return p.composite(declared)
	} else if m := stateText().FindStringSubmatch(s); m != nil {
		p.describe(p.state(m[1], "●"), m[2])
	} else {
		return p.turn(s, p.open.group()) || s == "hide empty description" || onlyStyles(s, "classDef", "class", "style", "click", "scale")
	}
	return true
}

func (p *stateParser) declare(m []string) bool {
	n := p.state(m[2], "")
	if text := m[1] + m[3]; text != "" {
		n.Label = label(text)
	}
	p.describe(n, m[6])
	switch {
	case m[4] != "" && n.Shape == Frame:
		return p.refuse("a composite state cannot be a fork, a join or a choice")
	case m[4] == "choice":
		n.Shape, n.Label = Dot, "◇"
	case m[4] != "":
		n.Shape = Bar
	case m[5] != "":
		return p.composite(n) && p.read(m[5][1:])
	default:
		p.declared = n
	}
	return true
}

func (p *stateParser) describe(n *Node, raw string) {
	p.declaredHere(n)
	if text := label(raw); text != "" {
		n.Sections = [][]string{append(slices.Concat(n.Sections...), strings.Split(text, "\n")...)}
	}
}

func (p *stateParser) composite(n *Node) bool {
	n.Shape = Frame
	return p.enter(n)
}

// state returns the state with that id. As in Mermaid, it belongs to the last
// composite that names it. For [*] it is the open group's start or end, as glyph says.
func (p *stateParser) state(id, glyph string) *Node {
	group := p.open.group()
	if id == "[*]" {
		key := terminal{group, glyph}
		if p.terminals[key] == nil {
			p.terminals[key] = p.add(Dot, glyph, group)
		}
		return p.terminals[key]
	}
	n := p.node(id)
	if n.Shape == Rectangle {
		n.Shape = Rounded
	}
	if group != nil && !p.open.has(n) && !n.inside(group) && !group.inside(n) {
		n.Parent = group
	}
	return n
}

// divide starts a composite's next concurrent region. The first time, what it holds so far becomes a region too.
func (p *stateParser) divide() bool {
	group := p.open.group()
	if group == nil {
		return p.refuse("-- divides a composite state, and none is open")
	}
	if group.Shape == Region {
		p.leave()
		group = p.open.group()
	} else {
		first := p.add(Region, "", group)
		for _, n := range p.Nodes {
			if n.Parent == group && n != first {
				n.Parent = first
			}
		}
	}
	p.open = append(p.open, scope{group: p.add(Region, "", group), line: p.open[len(p.open)-1].line})
	return true
}
