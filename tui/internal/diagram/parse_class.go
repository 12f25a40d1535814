package diagram

import (
	"cmp"
	"slices"
	"strings"
)

type classParser struct {
	*graph
	namespaces scopes
	body       scopes // the class whose members are being read
	classes    map[*node]*class
	// declared is the class of the last statement, which a brace may still open.
	declared *node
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

func parseClass(src *source, g *graph) error {
	p := &classParser{graph: g, classes: map[*node]*class{}}
	if err := src.each(p.read, g.tooLarge); err != nil {
		return err
	}
	for n, c := range p.classes {
		n.label = strings.Join(append(c.annotations, n.label), "\n")
		n.sections = slices.DeleteFunc([][]string{c.fields, c.methods}, func(s []string) bool { return len(s) == 0 })
	}
	return append(p.namespaces, p.body...).allClosed()
}

func (p *classParser) read(number int, line string) bool {
	line = withoutComment(line)
	if len(p.body) > 0 {
		return p.readBody(line)
	}
	for _, s := range statements(line, classRelation().MatchString) {
		if !p.statement(number, s) {
			return false
		}
	}
	return true
}

func (p *classParser) statement(number int, s string) bool {
	declared := p.declared
	p.declared = nil
	if m := classRelation().FindStringSubmatch(s); m != nil {
		e := &edge{from: p.class(m[1], m[2]), to: p.class(m[8], m[9]), label: label(m[10]),
			tail: end{classTip(m[4]), plain(m[3])}, head: end{classTip(m[6]), plain(m[7])}}
		if m[5] == ".." {
			e.stroke = dotted
		}
		p.edges = append(p.edges, e)
	} else if m := classHead().FindStringSubmatch(s); m != nil {
		return p.declare(number, m)
	} else if m := namespaceHead().FindStringSubmatch(s); m != nil && len(p.namespaces) <= maxDepth {
		// The space keeps its id apart from that of a class with the same name.
		n := p.node("namespace " + strings.Trim(m[1], "`"))
		n.shape, n.label, n.parent = frame, label(cmp.Or(m[3], strings.Trim(m[1], "`"))), p.namespaces.group()
		p.namespaces = append(p.namespaces, scope{group: n, line: number})
		return p.read(number, m[4])
	} else if m := classAnnotation().FindStringSubmatch(s); m != nil {
		p.member(p.class(m[2], m[3]), m[1])
	} else if m := classNote().FindStringSubmatch(s); m != nil && m[1] != "" {
		p.annotate(p.class(m[1], m[2]), label(m[3]))
	} else if m != nil {
		p.add(note, label(m[3]), p.namespaces.group())
	} else if m := classMember().FindStringSubmatch(s); m != nil {
		p.member(p.class(m[1], m[2]), m[3])
	} else if s == "{" && declared != nil {
		p.body = append(p.body, scope{group: declared, line: number})
	} else {
		return s == "}" && p.namespaces.pop() || p.turn(s, nil) ||
			onlyStyles(s, "style", "classDef", "cssClass", "click", "link", "callback")
	}
	return true
}

func (p *classParser) declare(number int, m []string) bool {
	n := p.class(m[1], m[2])
	if m[3] != "" {
		n.label = label(m[3])
	}
	if len(p.namespaces) > 0 {
		n.parent = p.namespaces.group()
	}
	if p.member(n, m[4]); m[5] == "" {
		p.declared = n
		return true
	}
	p.body = append(p.body, scope{group: n, line: number})
	return p.readBody(m[5][1:])
}

func (p *classParser) readBody(line string) bool {
	n := p.body.group()
	if extra := strings.Count(line, "}") - strings.Count(line, "{"); extra != 0 {
		var ok bool
		if line, ok = strings.CutSuffix(strings.TrimSuffix(line, ";"), "}"); !ok || extra != 1 {
			return false
		}
		p.body.pop()
	}
	p.member(n, line)
	return true
}

func (p *classParser) class(name, generic string) *node {
	n := p.node(strings.Trim(name, "`"))
	if p.classes[n] == nil {
		p.classes[n] = &class{}
	}
	if generic != "" && n.label == n.id {
		n.label = plain(generics(n.id + generic))
	}
	return n
}

func (p *classParser) member(n *node, raw string) {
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

func classTip(s string) tip {
	switch s {
	case "<|", "|>":
		return triangleTip
	case "*":
		return fullDiamondTip
	case "o":
		return openDiamondTip
	case "()":
		return circleTip
	}
	return flowTip(s)
}
