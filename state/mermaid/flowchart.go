package mermaid

import (
	"cmp"
	"regexp"
	"strings"
)

// flowParser reads by characters, since a label or a chain may go on over several lines.
type flowParser struct {
	*graph
	text    string
	at      int
	edgeIDs map[string]bool
}

var (
	flowDirection = pattern(`^[ \t]*((?i:TB|TD|BT|LR|RL)\b|[<>^]|v\b)`)
	wholeLink     = pattern(`^([xo<]?)(--+[-xo>]|==+[=xo>]|-?\.+-[xo>]?|~~~+)`)
	linkStart     = pattern(`^([xo<]?)(--|==|-\.)`)
	linkEnds      = map[string]func() *regexp.Regexp{
		"--": pattern(`--+[-xo>]`), "==": pattern(`==+[=xo>]`), "-.": pattern(`-?\.+-[xo>]?`),
	}
	edgeID       = pattern(`^([\w-]+)@[-=~<xo.]`)
	moreStyles   = pattern(`^;\s*[\w-]+\s*:[^:]`)
	subgraphHead = pattern(`^([^\["]*?)\s*\[(.*)\](?::::[\w-]+)?$`)
)

var flowTips = map[string]Tip{"<": ArrowTip, ">": ArrowTip, "o": CircleTip, "x": CrossTip}

func parseFlowchart(g *graph) error {
	src := g.src
	p := &flowParser{graph: g, text: strings.Join(src.lines, "\n"), at: src.first, edgeIDs: map[string]bool{}}
	for _, line := range src.lines[:src.first] {
		p.at += len(line)
	}
	if m := flowDirection().FindStringSubmatch(p.rest()); m != nil {
		g.Direction = directions[strings.ToUpper(m[1])]
		p.at += len(m[0])
	} else if !p.atEnd() {
		return src.errorAt(src.first+1, "a direction is TD, BT, LR or RL")
	}
	for p.skip(" \t\n;"); p.rest() != ""; p.skip(" \t\n;") {
		p.findLine()
		ok := p.statement() && p.atEnd()
		if g.tooLarge() {
			return ErrTooLarge
		}
		if !ok {
			read := strings.TrimRight(p.text[:min(p.at+1, len(p.text))], " \t\n")
			usual := "a node is followed by a link such as -->, or by the end of the line"
			return src.errorAt(strings.Count(read, "\n")+1, cmp.Or(g.reason, usual))
		}
	}
	return nil
}

// findLine brings the graph's line up to the place that has been reached.
func (p *flowParser) findLine() { p.line = strings.Count(p.text[:p.at], "\n") + 1 }

func (p *flowParser) rest() string { return p.text[p.at:] }

func (p *flowParser) restOfLine() string {
	line, _, _ := strings.Cut(p.rest(), "\n")
	return line
}

// skip passes over the characters of the set, and over comments.
func (p *flowParser) skip(set string) {
	for {
		p.at = len(p.text) - len(strings.TrimLeft(p.rest(), set+"\u00a0"))
		if !strings.HasPrefix(p.rest(), "%%") {
			return
		}
		p.at += len(p.restOfLine())
	}
}

func (p *flowParser) take(prefix string) bool {
	ok := strings.HasPrefix(p.rest(), prefix)
	if ok {
		p.at += len(prefix)
	}
	return ok
}

func (p *flowParser) atEnd() bool {
	p.skip(" \t")
	return p.rest() == "" || p.rest()[0] == '\n' || p.rest()[0] == ';'
}

// clause returns the text up to the next semicolon, comment or end of line.
func (p *flowParser) clause() string {
	line := p.restOfLine()
	if i := indexUnquoted(line, ";"); i >= 0 {
		line = line[:i]
	}
	return strings.TrimSpace(withoutComment(line))
}

func (p *flowParser) statement() bool {
	clause := p.clause()
	word, _ := firstWord(clause)
	switch {
	case word == "subgraph":
		clause = subgraphClause(p.restOfLine())
		_, head := firstWord(clause)
		if !p.subgraph(head) {
			return false
		}
	case clause == "end":
		if !p.leave() {
			return false
		}
	case word == "direction" && p.turn(clause, p.open.group()):
	case onlyStyles(clause, "style", "classDef", "class", "linkStyle", "click"):
		for p.at += len(clause); moreStyles().MatchString(p.restOfLine()); p.at += len(clause) {
			p.at++
			p.skip(" \t")
			if clause = p.clause(); anyLink().MatchString(clause) {
				return false
			}
		}
		return true
	default:
		return p.chain()
	}
	p.at += len(clause)
	return true
}

// subgraphClause returns the statement that opens a subgraph. Its title may hold
// semicolons and %%, which end it only once its bracket or quote has closed.
func subgraphClause(line string) string {
	depth, inQuotes, closed := 0, false, false
	for i := range len(line) {
		switch c := line[i]; {
		case c == '"':
			inQuotes, closed = !inQuotes, true
		case inQuotes:
		case c == '[':
			depth++
		case c == ']':
			depth, closed = depth-1, true
		case depth > 0:
		case c == ';' && !entityEnd().MatchString(line[:i]), closed && strings.HasPrefix(line[i:], "%%"):
			return strings.TrimSpace(line[:i])
		}
	}
	return strings.TrimSpace(line)
}

func (p *flowParser) subgraph(head string) bool {
	id, title := unquote(head), head
	if m := subgraphHead().FindStringSubmatch(head); m != nil {
		id, title = m[1], m[2]
	}
	if bare := quoted().ReplaceAllString(head, ""); strings.Contains(bare, "@{") ||
		anyLink().MatchString(bare) && (title == head || strings.Contains(title, "]") || anyLink().MatchString(id)) {
		return p.refuse("a subgraph has only an id and a title in its first line")
	}
	var group *Node
	if id == "" || strings.ContainsAny(id, " \t") {
		group = p.add(Frame, "", nil)
		group.ID, group.Unnamed = id, id == ""
	} else {
		group = p.node(id)
	}
	group.Shape, group.Label = Frame, label(title)
	p.declaredHere(group)
	p.open.name(group)
	return p.enter(group)
}

// chain reads A & B --> C --> D.
func (p *flowParser) chain() bool {
	start := p.at
	if p.edgeIDs[p.id()] && p.take("@{") {
		_, ok := p.properties()
		return ok
	}
	p.at = start
	from, ok := p.vertices()
	for ok && !p.tooLarge() {
		before := p.at
		p.skip(" \t\n")
		p.findLine()
		line := p.line
		link, isLink := p.link()
		if !isLink {
			p.at = before
			return true
		}
		p.skip(" \t\n")
		link.Line = line
		var to []*Node
		to, ok = p.vertices()
		for _, a := range from {
			for _, b := range to {
				e := link
				e.From, e.To = a, b
				p.Edges = append(p.Edges, &e)
			}
		}
		from = to
	}
	return ok
}

func (p *flowParser) vertices() (nodes []*Node, ok bool) {
	for len(nodes) <= MaxNodes {
		n, ok := p.vertex()
		if !ok {
			return nil, false
		}
		nodes = append(nodes, n)
		p.skip(" \t")
		if !p.take("&") {
			return nodes, true
		}
		p.skip(" \t\n")
	}
	return nil, p.refuse("it joins too many nodes with &")
}

// link reads an edge with its label, in either form.
func (p *flowParser) link() (e Edge, ok bool) {
	if m := edgeID().FindStringSubmatch(p.restOfLine()); m != nil {
		p.edgeIDs[m[1]], p.at = true, p.at+len(m[1])+1
	}
	start := p.at
	var tail, shaft string
	if m := wholeLink().FindStringSubmatch(p.restOfLine()); m != nil {
		tail, shaft, p.at = m[1], m[2], p.at+len(m[0])
		e.Label, ok = p.pipedLabel()
	} else if m := linkStart().FindStringSubmatch(p.restOfLine()); m != nil {
		tail, p.at = m[1], p.at+len(m[0])
		e.Label, shaft, ok = p.innerLabel(m[2])
	}
	if !ok && p.at > start {
		return e, p.refuse("a link or its label is never closed")
	}
	if !ok {
		return e, false
	}
	e.Tail.Tip, e.Head.Tip, e.Extra = flowTips[tail], flowTips[shaft[len(shaft)-1:]], len(shaft)-3
	switch {
	case shaft[0] == '=':
		e.Stroke = Thick
	case shaft[0] == '~':
		e.Stroke = Invisible
	case strings.Contains(shaft, "."):
		e.Stroke, e.Extra = Dotted, strings.Count(shaft, ".")-1
	}
	return e, true
}

// pipedLabel reads |text|, if that comes next.
func (p *flowParser) pipedLabel() (string, bool) {
	if p.skip(" \t"); !p.take("|") {
		return "", true
	}
	text, ok := p.quotedUntil("|")
	if !ok {
		if text, _, ok = strings.Cut(p.restOfLine(), "|"); !ok || anyLink().MatchString(text) && strings.ContainsAny(text, "[({") {
			return "", false
		}
		p.at += len(text) + 1
	}
	p.take(">") // models often write -->|text|>
	return label(text), true
}

// innerLabel reads the rest of -- text -->.
func (p *flowParser) innerLabel(opening string) (text, shaft string, ok bool) {
	p.skip(" \t")
	start := p.at
	if p.take(`"`) {
		p.at += strings.Index(p.rest(), `"`) + 1
	}
	m := linkEnds[opening]().FindStringIndex(p.restOfLine())
	if m == nil || anyLink().MatchString(p.rest()[:m[0]]) {
		return "", "", false
	}
	text, shaft = p.text[start:p.at+m[0]], p.rest()[m[0]:m[1]]
	p.at += m[1]
	return label(text), shaft, true
}
