package web

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/yourcall-mcp/yourcall/state/diff"
)

// markRewritten marks the words of a unit that differ from those of its earlier version. Where the words
// do not tell all, as of an address or a diagram, the change to its source follows it.
func (u *unit) markRewritten(old *unit, edits []diff.Edit, source *diff.File) {
	addClass(u.node, "revised")
	isDiagram := u.node.DataAtom == atom.Div || old.node.DataAtom == atom.Div
	if isDiagram || u.setting != old.setting || len(edits) == 0 {
		beside := outermost(u.node)
		for _, n := range slices.Backward(fragment(`<div class="revised in-source">` + string(changeHTML(source)) + `</div>`)) {
			beside.Parent.InsertBefore(n, beside.NextSibling)
		}
	}
	if isDiagram {
		return
	}
	start := 0
	for i, node := range u.texts {
		content, done := node.Data, 0
		end := start + len(content)
		put := func(tag atom.Atom, words string) {
			piece := &html.Node{Type: html.TextNode, Data: words}
			if words == "" {
				return
			} else if tag != 0 {
				mark := element(tag, map[atom.Atom]string{atom.Del: "cut"}[tag]) // The author may have struck words out too.
				mark.AppendChild(piece)
				piece = mark
			}
			node.Parent.InsertBefore(piece, node)
		}
		for _, e := range edits {
			startsHere := start <= e.New.Start && (e.New.Start < end || i == len(u.texts)-1)
			if !startsHere && (e.New.Start > start || e.New.End <= start) {
				continue
			}
			from, to := max(e.New.Start-start, 0), min(e.New.End, end)-start
			put(0, content[done:from])
			if startsHere {
				put(atom.Del, old.words[e.Old.Start:e.Old.End])
			}
			put(atom.Ins, content[from:to])
			done = to
		}
		node.Data, start = content[done:], end
	}
}

// insertRemoved puts a unit of the earlier version before the one with that index. It joins a table, a listing or a list that is there.
func (d *drawing) insertRemoved(old *unit, before int) {
	n, kind := old.node, kindOf(old.node)
	for n := range n.Descendants() {
		n.Attr = slices.DeleteFunc(n.Attr, func(a html.Attribute) bool { return a.Key == "data-line" })
	}
	n.Parent.RemoveChild(n)
	if n.DataAtom == atom.Div { // A diagram that is gone is not drawn.
		n = element(atom.Pre, "code")
		n.AppendChild(&html.Node{Type: html.TextNode, Data: old.words})
	}
	n.Attr = slices.DeleteFunc(n.Attr, func(a html.Attribute) bool { return a.Key == "data-from" || a.Key == "data-to" })
	if old.lines.First > 0 {
		n.Attr = append(n.Attr, html.Attribute{Key: "data-was", Val: strconv.Itoa(old.lines.First)}, html.Attribute{Key: "data-was-to", Val: strconv.Itoa(old.lines.Last)})
	}
	addClass(n, "revised dropped")
	if kind == atom.Li {
		n = wrapped(n, element(atom.Li, "dropped"))
	}
	slot := func(u *unit) *html.Node {
		if kind == atom.Li {
			return u.node.Parent
		}
		return u.node
	}
	switch {
	case kind != 0 && before < len(d.units) && kindOf(d.units[before].node) == kind:
		at := slot(d.units[before])
		at.Parent.InsertBefore(n, at)
		return
	case kind != 0 && before > 0 && kindOf(d.units[before-1].node) == kind:
		slot(d.units[before-1]).Parent.AppendChild(n)
		return
	}
	var at *html.Node
	if before < len(d.units) {
		at = d.topOf(d.units[before].node)
	}
	if inOne := before > 0 && at != nil && d.topOf(d.units[before-1].node) == at; inOne {
		at = outermost(d.units[before].node)
		at.Parent.InsertBefore(held(n, kind), at)
		return
	}
	// The rows of a table that is gone, and the like, stay together.
	if last := d.lastRemoved; kind != 0 && last != nil && last.DataAtom == n.DataAtom && d.topOf(last).NextSibling == at {
		last.Parent.AppendChild(n)
	} else {
		d.root.InsertBefore(held(n, kind), at)
	}
	d.lastRemoved = n
}

// kindOf tells a table's row, a line of code and the text of an item from any other unit, for which it is 0.
func kindOf(n *html.Node) atom.Atom {
	switch {
	case n.DataAtom == atom.Tr, n.DataAtom == atom.Span:
		return n.DataAtom
	case n.Parent.DataAtom == atom.Li:
		return atom.Li
	}
	return 0
}

// held returns a unit in the elements that its kind cannot stand without.
func held(n *html.Node, kind atom.Atom) *html.Node {
	switch kind {
	case atom.Tr:
		return wrapped(wrapped(n, element(atom.Tbody, "")), element(atom.Table, ""))
	case atom.Span:
		return wrapped(wrapped(n, element(atom.Code, "")), element(atom.Pre, "code lined"))
	case atom.Li:
		return wrapped(n, element(atom.Ul, ""))
	}
	return n
}

// outermost returns the table or the listing that a unit is a row of, or else the unit.
func outermost(n *html.Node) *html.Node {
	for holder := range n.Ancestors() {
		if holder.DataAtom == atom.Table || holder.DataAtom == atom.Pre {
			return holder
		}
	}
	return n
}

func wrapped(n, in *html.Node) *html.Node {
	in.AppendChild(n)
	return in
}

func element(tag atom.Atom, class string) *html.Node {
	n := &html.Node{Type: html.ElementNode, DataAtom: tag, Data: tag.String()}
	if class != "" {
		addClass(n, class)
	}
	return n
}

func fragment(markup string) []*html.Node {
	nodes, _ := html.ParseFragment(strings.NewReader(markup), element(atom.Div, "")) // It fails only beyond a depth that no drawn body has.
	return nodes
}

func attribute(n *html.Node, key string) string {
	if i := slices.IndexFunc(n.Attr, func(a html.Attribute) bool { return a.Key == key }); i >= 0 {
		return n.Attr[i].Val
	}
	return ""
}

func addClass(n *html.Node, class string) {
	class = strings.TrimSpace(attribute(n, "class") + " " + class)
	n.Attr = append(slices.DeleteFunc(n.Attr, func(a html.Attribute) bool { return a.Key == "class" }), html.Attribute{Key: "class", Val: class})
}

// hasRevised reports whether an element is marked, or holds one that is.
func hasRevised(top *html.Node) bool {
	return slices.ContainsFunc(append(slices.Collect(top.Descendants()), top), func(n *html.Node) bool {
		return slices.Contains(strings.Fields(attribute(n, "class")), "revised")
	})
}
