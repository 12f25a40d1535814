package mermaid

import (
	"cmp"
	"slices"
	"strings"
)

type classParser struct {
	*graph
	classes map[*Node]*class
	// declared is the class of the last statement, which a brace may still open.
	declared *Node
}

type class struct{ annotations, fields, methods []string }

const (
	className = "(`[^`]+`|[\\pL\\pN_]+(?:[-.][\\pL\\pN_]+)*)(~[^\":{]*?~+)?"
	classCSS  = `(?::::[\w-]+)?`
)

var (
	classRelation = pattern(`^` + className + classCSS + `\s*(?:"([^"]*)"\s*)?(<\||[<*]|\bo|\(\))?(--|\.\.)(\|>|[>*]|o\b|\(\))?\s*(?:"([^"]*)"\s*)?` +
		className + classCSS + `\s*(?::(.*))?$`)
	classHead       = pattern(`^class\s+` + className + `\s*(?:\[("[^"]*")\])?` + classCSS + `\s*(<<[^<>]+>>)?\s*(\{.*)?$`)
	classMember     = pattern(`^` + className + classCSS + `\s*(?::(.*))?$`)
	classAnnotation = pattern(`^(<<[^<>]+>>)\s*` + className + `$`)
	classNote       = pattern(`^note\s+(?:for\s+` + className + `\s*)?(".*")$`)
	namespaceHead   = pattern(`^namespace\s+` + className + `\s*(?:\[("[^"]*")\])?\s*\{(.*)$`)
)

var classTips = map[string]Tip{
	"<": ArrowTip, ">": ArrowTip, "<|": TriangleTip, "|>": TriangleTip, "*": FullDiamondTip, "o": OpenDiamondTip, "()": CircleTip,
}

func parseClass(g *graph) error {
	p := &classParser{graph: g, classes: map[*Node]*class{}}
	if err := g.readLines(p.read, "it is not a class, a member or a relation such as A <|-- B"); err != nil {
		return err
	}
	for n, c := range p.classes {
		n.Label = strings.Join(append(c.annotations, n.Label), "\n")
		n.Sections = slices.DeleteFunc([][]string{c.fields, c.methods}, func(s []string) bool { return len(s) == 0 })
	}
	return nil
}

func (p *classParser) read(line string) bool {
	if p.open.inBody() {
		return p.readBody(line)
	}
	for _, s := range statements(withoutCommentBeforeText(line), classRelation().MatchString) {
		if !p.statement(s) {
			return false
		}
	}
	return true
}

func (p *classParser) statement(s string) bool {
	declared := p.declared
	p.declared = nil
	if m := classRelation().FindStringSubmatch(s); m != nil {
		e := &Edge{From: p.class(m[1], m[2]), To: p.class(m[8], m[9]), Label: label(m[10]),
			Tail: End{classTips[m[4]], plain(m[3])}, Head: End{classTips[m[6]], plain(m[7])}}
		if m[5] == ".." {
			e.Stroke = Dotted
		}
		p.connect(e)
	} else if m := classHead().FindStringSubmatch(s); m != nil {
		return p.declare(m)
	} else if m := namespaceHead().FindStringSubmatch(s); m != nil {
		// The space keeps its id apart from that of a class with the same name.
		n := p.node("namespace " + strings.Trim(m[1], "`"))
		n.Shape, n.Label, n.Parent = Frame, label(cmp.Or(m[3], strings.Trim(m[1], "`"))), p.open.group()
		p.declaredHere(n)
		return p.enter(n) && p.read(m[4])
	} else if m := classAnnotation().FindStringSubmatch(s); m != nil {
		p.member(p.class(m[2], m[3]), m[1])
	} else if m := classNote().FindStringSubmatch(s); m != nil && m[1] != "" {
		p.annotate(p.class(m[1], m[2]), label(m[3]))
	} else if m != nil {
		p.add(Note, label(m[3]), p.open.group())
	} else if m := classMember().FindStringSubmatch(s); m != nil {
		p.member(p.class(m[1], m[2]), m[3])
	} else if s == "{" && declared != nil {
		return p.enter(declared)
	} else {
		return s == "}" && p.leave() || p.turn(s, nil) ||
			onlyStyles(s, "style", "classDef", "cssClass", "click", "link", "callback")
	}
	return true
}

func (p *classParser) declare(m []string) bool {
	n := p.class(m[1], m[2])
	p.declaredHere(n)
	if m[3] != "" {
		n.Label = label(m[3])
	}
	if len(p.open) > 0 {
		n.Parent = p.open.group()
	}
	p.member(n, m[4])
	if m[5] == "" {
		p.declared = n
		return true
	}
	return p.enter(n) && p.readBody(m[5][1:])
}

func (p *classParser) readBody(line string) bool {
	n := p.open.group()
	// In a member %% is text, so only a comment that stands alone or follows the closing brace is one.
	if code := withoutComment(line); code == "" || strings.Count(code, "}") > strings.Count(code, "{") {
		line = code
	}
	if extra := strings.Count(line, "}") - strings.Count(line, "{"); extra != 0 {
		var ok bool
		if line, ok = strings.CutSuffix(strings.TrimSuffix(line, ";"), "}"); !ok || extra != 1 {
			return p.refuse("its braces do not pair up inside the class that is open")
		}
		p.leave()
	}
	p.member(n, line)
	return true
}

func (p *classParser) class(name, generic string) *Node {
	n := p.node(strings.Trim(name, "`"))
	if p.classes[n] == nil {
		p.classes[n] = &class{}
	}
	if generic != "" && n.Label == n.ID {
		n.Label = plain(generics(n.ID + generic))
	}
	return n
}

func (p *classParser) member(n *Node, raw string) {
	p.declaredHere(n)
	c, text := p.classes[n], plain(generics(strings.TrimSpace(raw)))
	switch {
	case text == "":
	case strings.HasPrefix(text, "<<") && strings.HasSuffix(text, ">>"):
		c.annotations = append(c.annotations, "«"+text[2:len(text)-2]+"»")
	case strings.Contains(text, ")"):
		c.methods = append(c.methods, text)
	default:
		c.fields = append(c.fields, text)
	}
}
