package web

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/yourcall-mcp/yourcall/state/body"
	"github.com/yourcall-mcp/yourcall/state/diff"
	"github.com/yourcall-mcp/yourcall/state/lists"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// What changed in a plan is the plan drawn once, with the changes marked. Both versions are drawn, and the
// drawings compared, so wrapping a paragraph anew is no change and every kind of block is covered.

// drawing is one version of a document as elements.
type drawing struct {
	root   *html.Node
	source []string
	units  []*unit
	// lastRemoved is the latest unit of the earlier version that found no table, listing or list to join.
	lastRemoved *html.Node
}

// unit is an element that stands for lines: a paragraph, a heading, a row, a line of code or a diagram.
type unit struct {
	node  *html.Node
	lines body.Span
	// texts hold its words. Setting is what they do not tell: what it stands in, its links' addresses and its boxes' ticks.
	texts          []*html.Node
	words, setting string
	// styles names its inner elements, such as emphasis.
	styles string
	links  []string
}

func drawForComparing(source string, sc scope) *drawing {
	d := &drawing{root: element(atom.Div, "prose"), source: strings.Split(strings.ReplaceAll(source, "\r\n", "\n"), "\n")}
	for _, n := range fragment(string(drawBody(source, "", sc).HTML)) {
		d.root.AppendChild(n)
	}
	d.collect(d.root, "")
	return d
}

func (d *drawing) collect(parent *html.Node, setting string) {
	for n := range parent.ChildNodes() {
		if n.Type != html.ElementNode {
			continue
		}
		within := setting + " " + n.Data + "." + attribute(n, "class")
		first, _ := strconv.Atoi(attribute(n, "data-from"))
		if first == 0 && n.DataAtom != atom.Hr && n.DataAtom != atom.Summary && n.DataAtom != atom.P {
			d.collect(n, within)
			continue
		}
		last, _ := strconv.Atoi(attribute(n, "data-to"))
		u := &unit{node: n, lines: body.Span{First: first, Last: max(first, last)}, setting: within}
		u.read()
		d.units = append(d.units, u)
	}
}

func (u *unit) read() {
	var words strings.Builder
	for n := range u.node.Descendants() {
		switch {
		case n.Type == html.TextNode && n.Parent.DataAtom != atom.Tr:
			u.texts = append(u.texts, n)
			words.WriteString(n.Data)
		case n.DataAtom == atom.A:
			u.links = append(u.links, attribute(n, "href"))
			u.setting += " " + attribute(n, "href")
		case n.DataAtom == atom.Input:
			u.setting += fmt.Sprint(n.Attr)
		case n.DataAtom == atom.Td, n.DataAtom == atom.Th:
			// Without it, the words of two cells would be taken for one.
			n.AppendChild(&html.Node{Type: html.TextNode, Data: " "})
		case n.Type == html.ElementNode && n.DataAtom != atom.Wbr && n.DataAtom != atom.Span:
			u.styles += fmt.Sprint(" ", n.Data, words.Len())
		}
	}
	u.words = strings.TrimSuffix(words.String(), "\n")
}

func (d *drawing) linesOf(u *unit) []string {
	return d.source[max(1, u.lines.First)-1 : min(u.lines.Last, len(d.source))]
}

// revisedHTML draws a document with what has changed since an earlier version. Long stretches with no change and none of the
// commented lines are folded. It reports false if the two are drawn alike.
func revisedHTML(before, after string, commented []body.Span, sc scope) (string, bool) {
	was, is := drawForComparing(before, sc), drawForComparing(after, sc)
	signature := func(u *unit) string { return u.words + "\x00" + u.setting + "\x00" + u.styles }
	changes := diff.CompareLines("", "", lists.Map(was.units, signature), lists.Map(is.units, signature))
	if changes == nil {
		return "", false
	}
	hunk := changes.Hunks()[0]
	for i, l := range hunk.Lines {
		hunk.Lines[i].Text, _, _ = strings.Cut(l.Text, "\x00")
	}
	rewritten := map[int]bool{}
	for _, r := range hunk.Rewrites() {
		rewritten[r.Old], rewritten[r.New] = true, true
		old, now := was.units[hunk.Lines[r.Old].Old-1], is.units[hunk.Lines[r.New].New-1]
		now.markRewritten(old, r.Edits, cmp.Or(
			diff.CompareLines("", "", was.linesOf(old), is.linesOf(now)),
			diff.CompareLines("", "", old.links, now.links), // An address may be defined on another line.
		))
	}
	next := 0
	for i, l := range hunk.Lines {
		switch {
		case l.Kind == diff.Removed && !rewritten[i]:
			is.insertRemoved(was.units[l.Old-1], nextAfter(hunk.Lines, i, next, rewritten))
		case l.Kind == diff.Added && !rewritten[i]:
			addClass(is.units[l.New-1].node, "revised fresh")
		}
		next = max(next, l.New)
	}
	is.fold(commented)
	var out strings.Builder
	_ = html.Render(&out, is.root) // Writing to memory cannot fail.
	return out.String(), true
}

// nextAfter returns the index of the new unit that the removed line i stands before. Those rewritten from lines above it stay above.
func nextAfter(lines []diff.Line, i, passed int, rewritten map[int]bool) int {
	above := 0
	for j := i - 1; j >= 0 && lines[j].Kind == diff.Removed; j-- {
		if rewritten[j] {
			above++
		}
	}
	for j := i; above > 0; j++ {
		if lines[j].Kind == diff.Added && rewritten[j] {
			above, passed = above-1, lines[j].New
		}
	}
	return passed
}

// fold puts away each long run of blocks that has nothing to look at, but for the heading that the next change stands under.
func (d *drawing) fold(commented []body.Span) {
	const fewestLines = 8
	shown, lines := map[*html.Node]bool{}, map[*html.Node]body.Span{}
	for _, u := range d.units {
		top := d.topOf(u.node)
		if u.lines.First > 0 {
			lines[top] = body.Span{First: cmp.Or(lines[top].First, u.lines.First), Last: u.lines.Last}
		}
		shown[top] = shown[top] || slices.ContainsFunc(commented, func(s body.Span) bool { return s.First <= u.lines.Last && u.lines.First <= s.Last })
	}
	var run []*html.Node
	end := func(run []*html.Node) {
		var span body.Span
		for _, n := range run {
			span = body.Span{First: cmp.Or(span.First, lines[n].First), Last: max(span.Last, lines[n].Last)}
		}
		if count := span.Last - span.First + 1; count >= fewestLines {
			folded, summary := element(atom.Details, "unchanged"), element(atom.Summary, "")
			summary.AppendChild(&html.Node{Type: html.TextNode, Data: text.Count(count, "unchanged line")})
			folded.AppendChild(summary)
			d.root.InsertBefore(folded, run[0])
			for _, n := range run {
				d.root.RemoveChild(n)
				folded.AppendChild(n)
			}
		}
	}
	for _, n := range slices.Collect(d.root.ChildNodes()) {
		switch {
		case n.Type != html.ElementNode:
		case !shown[n] && !hasRevised(n):
			run = append(run, n)
		default:
			if h := lastHeading(run); h >= 0 && !isHeading(n) {
				end(run[:h])
				run = run[h+1:]
			}
			end(run)
			run = nil
		}
	}
	end(run)
}

func (d *drawing) topOf(n *html.Node) *html.Node {
	for n.Parent != d.root {
		n = n.Parent
	}
	return n
}

func isHeading(n *html.Node) bool {
	return len(n.Data) == 2 && n.Data[0] == 'h' && n.DataAtom != atom.Hr
}

func lastHeading(blocks []*html.Node) int {
	for i, n := range slices.Backward(blocks) {
		if isHeading(n) {
			return i
		}
	}
	return -1
}
