package state

import (
	"cmp"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/body"
	"github.com/yourcall-mcp/yourcall/state/lists"
)

// anchorPrefix starts the anchors in that text of a thread: option-2- for the second option's.
func anchorPrefix(source string) string {
	if _, n := splitSourceName(source); n > 0 {
		return source + "-"
	}
	return ""
}

// anchoredSources names the texts whose headings and nodes take comments.
func (t *Thread) anchoredSources() []string {
	return slices.DeleteFunc(t.Sources(), func(name string) bool {
		part, _ := splitSourceName(name)
		return name == InLocation || name == InFix || part == inOptionText || name == InReview && t.Review.Diff != ""
	})
}

// sourceOfAnchor names the text that an anchor is in, as far as its spelling tells.
func (t *Thread) sourceOfAnchor(anchor string) string {
	for _, name := range t.anchoredSources() {
		if prefix := anchorPrefix(name); prefix != "" && strings.HasPrefix(anchor, prefix) {
			return name
		}
	}
	return InBody
}

// parts returns the headings and nodes of a text, under their anchors in the thread.
func (ts *Texts) parts(src *Source) []body.Part {
	if src.Format == "" {
		return nil
	}
	return ts.anchors.Of(src.In+src.Snapshot+string(src.Format), 0, func() []body.Part {
		parts := body.Parts(src.Text, body.Format(src.Format))
		for i := range parts {
			parts[i].Anchor = anchorPrefix(src.In) + parts[i].Anchor
		}
		return parts
	})
}

// Parts returns the headings and nodes of one of t's texts that take comments by their anchor.
func (ts *Texts) Parts(t *Thread, src *Source) []body.Part {
	if !slices.Contains(t.anchoredSources(), src.In) {
		return nil
	}
	return ts.parts(src)
}

// AnchorKey returns the key of the comment on a heading or a node: that of the one
// that d, which may be nil, has there, or else that of a new one. See [Comment.Key].
func (ts *Texts) AnchorKey(project string, t *Thread, d *Draft, anchor string) (string, error) {
	anchor = body.NodeAnchor(anchor)
	if d != nil {
		onAnchors := lists.Where(d.Comments, func(c Comment) bool { return c.Anchor != "" })
		for _, p := range ts.placeAll(project, t, onAnchors) {
			if p.AnchorNow == anchor {
				return p.Key(), nil
			}
		}
	}
	var valid []string
	for _, name := range t.anchoredSources() {
		src := ts.Source(project, t, name)
		for _, part := range ts.parts(src) {
			if part.Anchor == anchor {
				return Comment{Anchor: anchor, Place: src.place("", false, part.Span)}.Key(), nil
			}
			valid = append(valid, part.Anchor)
		}
		if node, ok := strings.CutPrefix(anchor, anchorPrefix(name)); ok && src.Format != "" && body.MayName(src.Text, body.Format(src.Format), node) {
			return anchor, nil
		}
	}
	if len(valid) == 0 {
		return "", notFound("%s has no heading or diagram node to comment on. Comment on its lines, or reply.", t.ID)
	}
	return "", notFound("%s has no heading, node or edge #%s. It has: %s.", t.ID, clip(anchor), someOf(valid))
}

// placeAnchor finds a comment's heading or node by its line, since its anchor may have passed to another.
func (ts *Texts) placeAnchor(p *Placed, shown *Source) {
	parts := ts.parts(shown)
	named := func(part body.Part) bool { return part.Anchor == p.Anchor }
	i := slices.IndexFunc(parts, named)
	if p.Place.Snapshot != "" && p.Place.Snapshot != shown.Snapshot {
		found := ts.follow(p.Place, shown)
		p.Under = found.Near
		content, _ := ts.snapshot(p.Place.Snapshot)
		before := ts.parts(ts.newSource(Source{In: shown.In, Text: content, Format: shown.Format}))
		if was := firstWhere(before, named); was != nil {
			p.AboutNow = was.About
			i = samePart(*was, before, parts, cmp.Or(found.At, found.Instead))
		}
	}
	p.Now = shown.place("", false, body.Span{})
	if i >= 0 {
		p.Now, p.Under, p.AnchorNow = shown.place("", false, parts[i].Span), parts[i].Last, parts[i].Anchor
		p.AboutNow = parts[i].About
	}
}

// samePart returns the index among a later version's parts of one of those before, or -1. Lines are what became of its own.
func samePart(was body.Part, before, parts []body.Part, lines body.Span) int {
	// A heading may have been renamed, but a node is known by its id, wherever its line has gone.
	same := func(part body.Part) bool { return part.Node == was.Node }
	there := func(part body.Part) bool { return same(part) && lines.First <= part.First && part.First <= lines.Last }
	unique := func(is func(body.Part) bool) bool {
		return was.Node != "" && len(lists.Where(before, is)) == 1 && len(lists.Where(parts, is)) == 1
	}
	// Several messages between the same two differ only in their words.
	if i := slices.IndexFunc(parts, func(part body.Part) bool { return there(part) && part.ReadsAs(was) }); i >= 0 {
		return i
	}
	if unique(was.ReadsAs) {
		return slices.IndexFunc(parts, was.ReadsAs)
	}
	// Where several stand in place of a message, nothing tells which of them it has become.
	if i := slices.IndexFunc(parts, there); i >= 0 && (!was.IsLink() || len(lists.Where(parts, there)) == 1) {
		return i
	}
	if unique(same) {
		return slices.IndexFunc(parts, same)
	}
	return -1
}
