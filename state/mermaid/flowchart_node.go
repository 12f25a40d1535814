package mermaid

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// brackets lists the ways to write a shape, longest opening first.
var brackets = [...]struct {
	open, close string
	shape       Shape
}{
	{"(((", ")))", Stadium}, {"((", "))", Stadium}, {"([", "])", Stadium}, {"(-", "-)", Stadium}, {"(", ")", Rounded},
	{"[[", "]]", Subroutine}, {"[(", ")]", Cylinder},
	{"[/", "/]", Slanted}, {"[/", `\]`, Slanted}, {`[\`, `\]`, Slanted}, {`[\`, "/]", Slanted}, {"[", "]", Rectangle},
	{"{{", "}}", Hexagon}, {"{", "}", Diamond}, {">", "]", Banner},
}

var (
	styleClass = pattern(`^:::\w+(?:[-,]\w+)*`)
	property   = pattern(`^[\s,]*["']?(\w+)["']?\s*:\s*("[^"]*"|'[^']*'|[^,}\n]*)`)
)

func (p *flowParser) id() string {
	start := p.at
	for p.rest() != "" {
		r, size := utf8.DecodeRuneInString(p.rest())
		next := p.rest()[size:min(size+1, len(p.rest()))]
		switch {
		case unicode.In(r, unicode.L, unicode.N, unicode.M, unicode.So) || strings.ContainsRune(`_!#$'*+?\/`, r):
		case r == '.' && next != "-":
		case p.at > start && strings.ContainsRune("-=:&,", r) && next != "" && wordByte(next[0]):
		default:
			return p.text[start:p.at]
		}
		p.at += size
	}
	return p.text[start:]
}

// vertex reads a node's id, and its shape and label if they follow.
func (p *flowParser) vertex() (*Node, bool) {
	p.findLine()
	id := p.id()
	if id == "" {
		return nil, p.refuse("a node's id is missing")
	}
	n := p.node(id)
	p.skipClass()
	start := p.at
	p.skip(" \t")
	if s, text, ok := p.shaped(p.at == start); ok {
		n = p.define(n, s, text)
	} else {
		p.at = start
		if strings.IndexAny(p.rest(), "[({") == 0 {
			return nil, p.refuse(openBracket)
		}
	}
	p.skipClass()
	if p.take("@{") {
		values, ok := p.properties()
		if !ok {
			return nil, p.refuse("@{ takes pairs of key: value, and a closing brace")
		}
		n = p.defineBy(n, values)
		p.skipClass()
	}
	p.open.name(n)
	return n, true
}

func (p *flowParser) skipClass() {
	if strings.HasPrefix(p.rest(), ":::") {
		p.at += len(styleClass().FindString(p.restOfLine()))
	}
}

// define gives a node its shape and label, and returns the node that the id now means.
func (p *flowParser) define(n *Node, s Shape, text string) *Node {
	if p.open.has(n) {
		// A box with the name of the subgraph around it is a thing of its own.
		delete(p.byID, n.ID)
		n.Unnamed = true
		n = p.node(n.ID)
	}
	if n.Shape != Frame {
		n.Shape, n.Label = s, text
		p.declaredHere(n)
	}
	return n
}

func (p *flowParser) shaped(adjacent bool) (Shape, string, bool) {
	start := p.at
	for _, b := range brackets {
		if p.at = start; !p.take(b.open) || b.shape == Banner && !adjacent {
			continue
		}
		text, ok := p.quotedUntil(b.close)
		if !ok {
			text, ok = p.balancedUntil(b.close)
		}
		if ok {
			return b.shape, label(text), true
		}
	}
	return 0, "", false
}

// quotedUntil reads a quoted text and the closer. It allows for quotes inside
// the text, unless a missing quote is the likelier reason for them.
func (p *flowParser) quotedUntil(closer string) (string, bool) {
	s := strings.TrimLeft(p.rest(), " \t\n")
	if !strings.HasPrefix(s, `"`) {
		return "", false
	}
	for i, quotes := 1, 1; i < len(s); i++ {
		if s[i] != '"' {
			continue
		}
		quotes++
		if after, ok := strings.CutPrefix(strings.TrimLeft(s[i+1:], " \t\n"), closer); ok && quotes%2 == 0 {
			if quotes > 2 && (anyLink().MatchString(s[:i]) || strings.Contains(s[:i], "\n")) {
				break
			}
			p.at = len(p.text) - len(after)
			return `"` + strings.ReplaceAll(s[1:i], `\"`, `"`) + `"`, true
		}
	}
	return "", false
}

// balancedUntil reads an unquoted text and the closer. Mermaid allows no brackets
// in such a text, but models write them, so those that pair up are let through.
func (p *flowParser) balancedUntil(closer string) (string, bool) {
	s, depth, nested := p.rest(), 0, false
	for i := range len(s) {
		if depth == 0 && strings.HasPrefix(s[i:], closer) {
			text := s[:i]
			lines := strings.Contains(text, "\n")
			if nested && lines || (nested || lines) && anyLink().MatchString(text) ||
				strings.HasPrefix(text, `"`) && strings.Count(text, `"`) == 1 {
				break
			}
			p.at += i + len(closer)
			return text, true
		}
		if k := strings.IndexByte("([{", s[i]); k >= 0 && strings.IndexByte(closer, ")]}"[k]) >= 0 {
			depth, nested = depth+1, true
		} else if strings.IndexByte(")]}", s[i]) >= 0 && strings.IndexByte(closer, s[i]) >= 0 {
			if depth--; depth < 0 {
				break
			}
		}
	}
	return "", false
}

// properties reads the rest of @{ key: value, … }.
func (p *flowParser) properties() (map[string]string, bool) {
	values, length := readProperties(p.rest())
	p.at += length
	return values, length > 0
}

// readProperties returns the values and the length up to the closing brace, which is zero if there is none.
func readProperties(s string) (map[string]string, int) {
	values, rest := map[string]string{}, s
	for len(values) < 32 {
		if after, ok := strings.CutPrefix(strings.TrimLeft(rest, " \t\n,"), "}"); ok {
			return values, len(s) - len(after)
		}
		m := property().FindStringSubmatch(rest)
		if m == nil {
			break
		}
		value := strings.TrimSpace(m[2])
		if len(value) > 1 && value[0] == '\'' {
			value = strings.Trim(value, "'")
		}
		values[m[1]], rest = unquote(value), rest[len(m[0]):]
	}
	return nil, 0
}

func (p *flowParser) defineBy(n *Node, values map[string]string) *Node {
	s, text := n.Shape, n.Label
	raw, labelled := values["label"]
	if labelled {
		text = label(raw)
	}
	if name, ok := values["shape"]; ok {
		var glyph string
		if s, glyph = shapeNamed(name); s == Dot || s == Bar {
			// These have no room for a text, and one that was given must not be lost.
			if text != "" && (labelled || text != n.ID) {
				s = Stadium
			} else {
				text = glyph
			}
		}
	} else if !labelled {
		return n
	}
	return p.define(n, s, text)
}

// namedShapes has the nearest outline that a terminal has for each of Mermaid's names, and the glyph of a dot.
var namedShapes = [...]struct {
	shape        Shape
	glyph, names string
}{
	{Rounded, "", "rounded event delay half-rounded-rectangle cloud bang curv-trap curved-trapezoid display"},
	{Stadium, "", "stadium pill terminal circle circ dbl-circ double-circle"},
	{Diamond, "", "diam diamond decision question"},
	{Hexagon, "", "hex hexagon prepare"},
	{Cylinder, "", "cyl cylinder database db h-cyl das horizontal-cylinder lin-cyl disk lined-cylinder datastore"},
	{Subroutine, "", "fr-rect framed-rectangle subproc subprocess subroutine"},
	{Slanted, "", "lean-r lean-right in-out lean-l lean-left out-in"},
	{Slanted, "", "trap-b trapezoid trapezoid-bottom priority trap-t inv-trapezoid trapezoid-top manual sl-rect sloped-rectangle manual-input"},
	{Banner, "", "odd flag paper-tape"},
	{Note, "", "text brace brace-l brace-r braces comment"},
	{Dot, "●", "f-circ filled-circle junction sm-circ small-circle start"},
	{Dot, "◉", "fr-circ framed-circle stop"},
	{Dot, "⊗", "cross-circ crossed-circle summary"},
	{Bar, "", "fork join"},
}

func shapeNamed(name string) (Shape, string) {
	for _, s := range namedShapes {
		if slices.Contains(strings.Fields(s.names), name) {
			return s.shape, s.glyph
		}
	}
	return Rectangle, ""
}
