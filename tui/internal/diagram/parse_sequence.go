package diagram

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// sequence is a sequence diagram. Each party is a node, whose parent is its box if it has one.
type sequence struct {
	parties []*node
	events  []*event
}

type eventKind uint8

const (
	message eventKind = iota
	noteOver
	noteLeft
	noteRight
	activate
	deactivate
	destroy
	blockStart
	blockPart // else, and, option
	blockEnd
)

type event struct {
	kind       eventKind
	from, to   *node
	text       string
	stroke     stroke
	tail, head tip
	creates    bool // the message brings its receiver into being
	depth      int  // the number of blocks around it
}

type sequenceParser struct {
	sequence
	graph        graph // only to find the parties by id
	src          *source
	blocks       []block
	box          *node
	number, step float64
	numbered     bool
	created      *node
	doomed       []*node
}

type block struct {
	keyword string
	line    int
}

const partyName = `[^\s<>:,;+()\\/|-](?:[^<>:,;+]*?[^\s<>:,;+-])??`

var (
	signal = pattern(`^(` + partyName + `)\s*(?:\(\))?(<<--?>>|--?>>|--?>|--?[xX)]|--?(?:\|[\\/]|\\\\|//)|(?:[\\/]\||\\\\|//)--?)(?:\(\))?` +
		`\s*([+-]?)\s*(` + partyName + `)\s*(?::(.*))?$`)
	partyHead    = pattern(`^([^<>:,;@]+?)\s*(?:@\{(.*\}))?(?:\s+(?i:as)\s+(.*))?$`)
	partyAlone   = pattern(`^` + partyName + `$`)
	sequenceNote = pattern(`^(?i:(left\s+of|right\s+of|over))\s+([^:]+):(.*)$`)
	wrapPrefix   = pattern(`^:?(?:no)?wrap:`)
	boxColour    = pattern(`^(?i:(?:rgb|hsl)a?\s*\([^)]*\)|#[0-9a-f]{3,8}\b|(?:transparent|(?:light|dark|pale|medium|deep)?(?:aqua|beige|black|blue|brown|` +
		`coral|cyan|gold|gr[ae]y|green|ivory|khaki|lavender|lime|magenta|navy|olive|orange|pink|purple|red|salmon|silver|skyblue|teal|violet|white|yellow))(?:\s|$))`)
)

const maxParties = 60

func parseSequence(src *source) (*sequence, error) {
	p := &sequenceParser{src: src, graph: graph{byID: map[string]*node{}}, number: 1, step: 1}
	full := func() bool {
		return len(p.events) > maxEvents || len(p.graph.nodes) > maxParties || len(p.blocks) > maxDepth
	}
	if err := src.each(p.read, full); err != nil {
		return nil, err
	}
	if len(p.blocks) > 0 {
		return nil, unclosed(p.blocks[len(p.blocks)-1].line)
	}
	// The members of a box stand together, where the first of them was named.
	for _, n := range p.graph.nodes {
		for _, m := range p.graph.nodes {
			if (m == n || n.parent != nil && m.parent == n.parent) && !slices.Contains(p.parties, m) {
				m.index, p.parties = len(p.parties), append(p.parties, m)
			}
		}
	}
	if len(p.parties) == 0 {
		return nil, errEmpty
	}
	return &p.sequence, nil
}

func (p *sequenceParser) read(number int, line string) bool {
	starts := func(s string) bool {
		word, rest := firstWord(s)
		return s == "end" || strings.Contains(s, "-") && signal().MatchString(s) && strings.Contains(s, ":") ||
			word == "Note" && sequenceNote().MatchString(rest) ||
			slices.Contains([]string{"participant", "actor", "activate", "deactivate", "loop", "alt", "else", "opt", "par"}, word)
	}
	for _, s := range statements(line, starts) {
		if s[0] != '#' && !p.statement(number, s) {
			return false
		}
	}
	return true
}

func (p *sequenceParser) statement(number int, s string) bool {
	word, rest := firstWord(s)
	if strings.HasPrefix(rest, "-") || strings.HasPrefix(rest, "<<") {
		if m := signal().FindStringSubmatch(s); m != nil {
			return p.message(m) // from a party that is named like a keyword
		}
	}
	bare := withoutComment(rest)
	switch word = strings.TrimSuffix(strings.ToLower(word), ":"); word {
	case "participant", "actor":
		return p.declare(word, bare) != nil
	case "create":
		word, bare = firstWord(bare)
		p.created = p.declare(strings.ToLower(word), bare)
		return p.created != nil
	case "activate", "deactivate", "destroy":
		return p.change(word, bare)
	case "note":
		return p.note(rest)
	case "loop", "alt", "opt", "par", "par_over", "critical", "break", "rect", "box":
		return p.open(number, word, bare)
	case "else", "and", "option":
		within := map[string]string{"else": "alt", "and": "par", "option": "critical"}[word]
		p.add(&event{kind: blockPart, text: blockTitle(word, bare)})
		return len(p.blocks) > 0 && p.blocks[len(p.blocks)-1].keyword == within
	case "end":
		return bare == "" && p.close()
	case "autonumber":
		return p.autonumber(strings.Fields(bare))
	case "title":
		p.src.title = label(rest)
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

func (p *sequenceParser) add(e *event) {
	for _, b := range p.blocks {
		if b.keyword != "rect" && b.keyword != "box" {
			e.depth++
		}
	}
	p.events = append(p.events, e)
}

func (p *sequenceParser) party(name string) *node {
	return p.graph.node(unquote(strings.TrimSpace(name)))
}

func (p *sequenceParser) declare(keyword, text string) *node {
	m := partyHead().FindStringSubmatch(text)
	if m == nil || keyword != "participant" && keyword != "actor" {
		return nil
	}
	values, length := readProperties(m[2])
	if length != len(m[2]) {
		return nil
	}
	n := p.party(m[1])
	n.label, n.parent = cmp.Or(sequenceText(m[3]), label(values["alias"]), n.label), cmp.Or(p.box, n.parent)
	switch {
	case values["type"] == "database":
		n.shape = cylinder
	case keyword == "actor" || values["type"] == "actor":
		n.shape = stadium
	}
	return n
}

func sequenceText(raw string) string {
	return label(wrapPrefix().ReplaceAllString(strings.TrimSpace(raw), ""))
}

func (p *sequenceParser) message(m []string) bool {
	arrow := m[2]
	e := &event{from: p.party(m[1]), to: p.party(m[4]), head: arrowTip, text: sequenceText(m[5])}
	if strings.Contains(arrow, "--") {
		e.stroke = dotted
	}
	switch last := arrow[len(arrow)-1]; {
	case arrow[0] == '<':
		e.tail = arrowTip
	case last == '-':
		e.tail, e.head = arrowTip, noTip
	case last == 'x' || last == 'X':
		e.head = crossTip
	case last == ')':
		e.head = triangleTip
	case strings.HasSuffix(arrow, "->"):
		e.head = noTip
	}
	if p.numbered {
		e.text = strings.TrimSpace(strconv.FormatFloat(p.number, 'g', 8, 64) + ". " + e.text)
	}
	p.number += p.step
	used := func(old *event) bool { return old.from == e.to || old.to == e.to }
	e.creates, p.created = p.created == e.to && e.from != e.to && !slices.ContainsFunc(p.events, used), nil
	p.add(e)
	switch m[3] {
	case "+":
		p.add(&event{kind: activate, from: e.to, to: e.to})
	case "-":
		p.add(&event{kind: deactivate, from: e.from, to: e.from})
	}
	p.doomed = slices.DeleteFunc(p.doomed, func(n *node) bool {
		if n == e.from || n == e.to {
			p.add(&event{kind: destroy, from: n, to: n})
		}
		return n == e.from || n == e.to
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
		p.add(&event{kind: activate, from: n, to: n})
	case "deactivate":
		p.add(&event{kind: deactivate, from: n, to: n})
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
	e := &event{kind: map[byte]eventKind{'o': noteOver, 'l': noteLeft, 'r': noteRight}[m[1][0]|0x20], text: sequenceText(m[3])}
	names := strings.Split(m[2], ",")
	for _, name := range names {
		if !partyAlone().MatchString(strings.TrimSpace(name)) {
			return false
		}
		e.to = p.party(name)
		e.from = cmp.Or(e.from, e.to)
	}
	p.add(e)
	return len(names) == 1 || len(names) == 2 && e.kind == noteOver
}

func blockTitle(keyword, text string) string {
	if text = sequenceText(text); text == "" {
		return keyword
	}
	return keyword + " [" + strings.TrimSuffix(strings.TrimPrefix(text, "["), "]") + "]"
}

func (p *sequenceParser) open(number int, keyword, text string) bool {
	if p.box != nil || len(p.blocks) > maxDepth {
		return false
	}
	switch keyword = strings.TrimSuffix(keyword, "_over"); keyword {
	case "box":
		p.box = &node{shape: frame, label: sequenceText(boxColour().ReplaceAllString(text, "")), unnamed: true}
	case "rect": // only a background colour
	default:
		p.add(&event{kind: blockStart, text: blockTitle(keyword, text)})
	}
	p.blocks = append(p.blocks, block{keyword, number})
	return true
}

func (p *sequenceParser) close() bool {
	if len(p.blocks) == 0 {
		return false
	}
	last := p.blocks[len(p.blocks)-1]
	p.blocks, p.box = p.blocks[:len(p.blocks)-1], nil
	if last.keyword != "rect" && last.keyword != "box" {
		p.add(&event{kind: blockEnd})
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
