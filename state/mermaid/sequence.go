package mermaid

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// sequenceParser reads a sequence diagram. Each party is a node, whose parent is its box if it has one.
// An open block is a scope, whose group has the keyword for its ID.
type sequenceParser struct {
	*graph
	box          *Node
	number, step float64
	numbered     bool
	created      *Node
	doomed       []*Node
}

const (
	partyEntity = `[#&]\w+;`
	partyName   = `(?:` + partyEntity + `|[^\s<>:,;+()\\/|-])` +
		`(?:(?:` + partyEntity + `|[^<>:,;+])*?(?:` + partyEntity + `|[^\s<>:,;+-]))??`
)

var (
	signal = pattern(`^(` + partyName + `)\s*(?:\(\))?(<<--?>>|--?>>|--?>|--?[xX)]|--?(?:\|[\\/]|\\\\|//)|(?:[\\/]\||\\\\|//)--?)(?:\(\))?` +
		`\s*([+-]?)\s*(` + partyName + `)\s*(?::(.*))?$`)
	partyHead    = pattern(`^((?:` + partyEntity + `|[^<>:,;@])+?)\s*(?:@\{(.*\}))?(?:\s+(?i:as)\s+(.*))?$`)
	partyAlone   = pattern(`^` + partyName + `$`)
	sequenceNote = pattern(`^(?i:(left\s+of|right\s+of|over))\s+([^:]+):(.*)$`)
	wrapPrefix   = pattern(`^:?(?:no)?wrap:`)
	boxColour    = pattern(`^(?i:(?:rgb|hsl)a?\s*\([^)]*\)|#[0-9a-f]{3,8}\b|(?:transparent|(?:light|dark|pale|medium|deep)?(?:aqua|beige|black|blue|brown|` +
		`coral|cyan|gold|gr[ae]y|green|ivory|khaki|lavender|lime|magenta|navy|olive|orange|pink|purple|red|salmon|silver|skyblue|teal|violet|white|yellow))(?:\s|$))`)
)

func parseSequence(g *graph) error {
	g.Sequence = true
	p := &sequenceParser{graph: g, number: 1, step: 1}
	if err := g.readLines(p.read, "it is not a participant, a note, a block or a message such as A->>B: text"); err != nil {
		return err
	}
	g.Nodes = boxedTogether(g.Nodes)
	return nil
}

// boxedTogether moves the members of each box to where the first of them was named.
func boxedTogether(parties []*Node) []*Node {
	var ordered []*Node
	for _, n := range parties {
		for _, m := range parties {
			if (m == n || n.Parent != nil && m.Parent == n.Parent) && !slices.Contains(ordered, m) {
				ordered = append(ordered, m)
			}
		}
	}
	return ordered
}

func (p *sequenceParser) read(line string) bool {
	starts := func(s string) bool {
		word, rest := firstWord(s)
		return s == "end" || strings.Contains(s, "-") && signal().MatchString(s) && strings.Contains(s, ":") ||
			word == "Note" && sequenceNote().MatchString(rest) ||
			slices.Contains([]string{"participant", "actor", "activate", "deactivate", "loop", "alt", "else", "opt", "par"}, word)
	}
	for _, s := range statements(line, starts) {
		if s[0] != '#' && !p.statement(s) {
			return false
		}
	}
	return true
}

func (p *sequenceParser) statement(s string) bool {
	word, rest := firstWord(s)
	if strings.HasPrefix(rest, "-") || strings.HasPrefix(rest, "<<") {
		if m := signal().FindStringSubmatch(s); m != nil {
			return p.message(m) // from a party that is named like a keyword
		}
	}
	bare := withoutComment(rest) // Only for what takes no text: in a text, %% is no comment.
	switch word = strings.TrimSuffix(strings.ToLower(word), ":"); word {
	case "participant", "actor":
		return p.declare(word, rest) != nil
	case "create":
		word, rest = firstWord(rest)
		p.created = p.declare(strings.ToLower(word), rest)
		return p.created != nil
	case "activate", "deactivate", "destroy":
		return p.change(word, bare)
	case "note":
		return p.note(rest)
	case "loop", "alt", "opt", "par", "par_over", "critical", "break", "rect", "box":
		return p.startBlock(word, rest)
	case "else", "and", "option":
		within := map[string]string{"else": "alt", "and": "par", "option": "critical"}[word]
		if block := p.open.group(); block == nil || block.ID != within {
			return p.refuse(word + belongsIn + within)
		}
		p.record(BlockPart, Edge{Label: blockTitle(word, rest)})
		return true
	case "end":
		return bare == "" && p.endBlock()
	case "autonumber":
		return p.autonumber(strings.Fields(bare))
	case "title":
		p.Title = label(rest)
		return true
	case "link", "links", "properties", "details":
		if name, _, ok := strings.Cut(rest, ":"); ok && partyAlone().MatchString(strings.TrimSpace(name)) {
			p.party(name)
			return true
		}
	}
	m := signal().FindStringSubmatch(s)
	return m != nil && p.message(m)
}

func (p *sequenceParser) record(kind EventKind, e Edge) *Event {
	e.Line = p.line
	event := &Event{Kind: kind, Edge: e}
	for _, block := range p.open {
		if outlined(block.group) {
			event.Depth++
		}
	}
	p.Events = append(p.Events, event)
	return event
}

// outlined reports whether a block is drawn around its events. A rect is only a background colour.
func outlined(block *Node) bool { return block.ID != "rect" && block.ID != "box" }

func (p *sequenceParser) party(name string) *Node {
	return p.node(unquote(strings.TrimSpace(name)))
}

func (p *sequenceParser) declare(keyword, text string) *Node {
	m := partyHead().FindStringSubmatch(text)
	if m == nil || keyword != "participant" && keyword != "actor" {
		return nil
	}
	values, length := readProperties(m[2])
	if length != len(m[2]) {
		return nil
	}
	n := p.party(m[1])
	p.declaredHere(n)
	n.Label, n.Parent = cmp.Or(sequenceText(m[3]), label(values["alias"]), n.Label), cmp.Or(p.box, n.Parent)
	switch {
	case values["type"] == "database":
		n.Shape = Cylinder
	case keyword == "actor" || values["type"] == "actor":
		n.Shape = Stadium
	}
	return n
}

func sequenceText(raw string) string {
	return label(wrapPrefix().ReplaceAllString(strings.TrimSpace(raw), ""))
}

func (p *sequenceParser) message(m []string) bool {
	arrow := m[2]
	e := Edge{From: p.party(m[1]), To: p.party(m[4]), Head: End{Tip: ArrowTip}, Label: sequenceText(m[5])}
	if strings.Contains(arrow, "--") {
		e.Stroke = Dotted
	}
	switch last := arrow[len(arrow)-1]; {
	case arrow[0] == '<':
		e.Tail.Tip = ArrowTip
	case last == '-':
		e.Tail.Tip, e.Head.Tip = ArrowTip, NoTip
	case last == 'x' || last == 'X':
		e.Head.Tip = CrossTip
	case last == ')':
		e.Head.Tip = TriangleTip
	case strings.HasSuffix(arrow, "->"):
		e.Head.Tip = NoTip
	}
	if p.numbered {
		e.Label = strings.TrimSpace(strconv.FormatFloat(p.number, 'g', 8, 64) + ". " + e.Label)
	}
	p.number += p.step
	used := func(old *Event) bool { return old.From == e.To || old.To == e.To }
	creates := p.created == e.To && e.From != e.To && !slices.ContainsFunc(p.Events, used)
	p.record(Message, e).Creates = creates
	p.created = nil
	switch m[3] {
	case "+":
		p.record(Activate, Edge{From: e.To, To: e.To})
	case "-":
		p.record(Deactivate, Edge{From: e.From, To: e.From})
	}
	p.doomed = slices.DeleteFunc(p.doomed, func(n *Node) bool {
		if n == e.From || n == e.To {
			p.record(Destroy, Edge{From: n, To: n})
		}
		return n == e.From || n == e.To
	})
	// Without its colon, a message's text would pass for a part of the receiver's name.
	return !strings.Contains(m[1]+" "+m[4], "--") && (strings.Contains(m[0], ":") || strings.Contains(arrow, ">") && !strings.Contains(m[4], " "))
}

func (p *sequenceParser) change(keyword, name string) bool {
	if !partyAlone().MatchString(name) {
		return false
	}
	switch n := p.party(name); keyword {
	case "activate":
		p.record(Activate, Edge{From: n, To: n})
	case "deactivate":
		p.record(Deactivate, Edge{From: n, To: n})
	default:
		p.doomed = append(p.doomed, n) // it ends after its next message
	}
	return true
}

func (p *sequenceParser) note(text string) bool {
	m := sequenceNote().FindStringSubmatch(text)
	if m == nil {
		return false
	}
	kind := map[byte]EventKind{'o': NoteOver, 'l': NoteLeft, 'r': NoteRight}[m[1][0]|0x20]
	e := Edge{Label: sequenceText(m[3])}
	names := strings.Split(m[2], ",")
	for _, name := range names {
		if !partyAlone().MatchString(strings.TrimSpace(name)) {
			return false
		}
		e.To = p.party(name)
		e.From = cmp.Or(e.From, e.To)
	}
	p.record(kind, e)
	return len(names) == 1 || len(names) == 2 && kind == NoteOver
}

func blockTitle(keyword, text string) string {
	if text = sequenceText(text); text == "" {
		return keyword
	}
	return keyword + " [" + strings.TrimSuffix(strings.TrimPrefix(text, "["), "]") + "]"
}

func (p *sequenceParser) startBlock(keyword, text string) bool {
	if p.box != nil {
		return p.refuse("a box holds only participants")
	}
	block := &Node{ID: strings.TrimSuffix(keyword, "_over"), Shape: Frame}
	if outlined(block) {
		p.record(BlockStart, Edge{Label: blockTitle(block.ID, text)})
	} else if keyword == "box" {
		p.box = &Node{Shape: Frame, Label: sequenceText(boxColour().ReplaceAllString(text, "")), Line: p.line, Unnamed: true}
	}
	return p.enter(block)
}

func (p *sequenceParser) endBlock() bool {
	block := p.open.group()
	if !p.leave() {
		return false
	}
	p.box = nil
	if outlined(block) {
		p.record(BlockEnd, Edge{})
	}
	return true
}

func (p *sequenceParser) autonumber(args []string) bool {
	if p.numbered = !slices.Equal(args, []string{"off"}); !p.numbered {
		return true
	}
	for i, arg := range args {
		value, err := strconv.ParseFloat(arg, 64)
		switch {
		case err != nil || i > 1:
			return false
		case i == 0:
			p.number, p.step = value, 1
		default:
			p.step = value
		}
	}
	return true
}
