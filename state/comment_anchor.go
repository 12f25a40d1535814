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
	i := slices.IndexFunc(parts, func(part body.Part) bool { return part.Anchor == p.Anchor })
	if p.Place.Snapshot != "" && p.Place.Snapshot != shown.Snapshot {
		found := ts.follow(p.Place, shown)
		p.Under = found.Near
		i = ts.samePart(p.Comment, shown, found)
	}
	p.Now = shown.place("", false, body.Span{})
	if i >= 0 {
		p.Now, p.Under, p.AnchorNow = shown.place("", false, parts[i].Span), parts[i].Last, parts[i].Anchor
		p.about = parts[i].About
	}
}

// samePart returns the index in a later version of the part that c was made on, or -1.
func (ts *Texts) samePart(c Comment, now *Source, found followed) int {
	content, _ := ts.snapshot(c.Place.Snapshot)
	before := ts.parts(ts.newSource(Source{In: now.In, Text: content, Format: now.Format}))
	parts := ts.parts(now)
	i := slices.IndexFunc(before, func(part body.Part) bool { return part.Anchor == c.Anchor })
	if i < 0 {
		return slices.IndexFunc(parts, func(part body.Part) bool { return part.Anchor == c.Anchor })
	}
	was, lines := before[i], cmp.Or(found.At, found.Instead)
	// A heading may have been renamed, but a node is known by its id, wherever its line has gone.
	same := func(part body.Part) bool { return part.Node == was.Node }
	there := func(part body.Part) bool { return same(part) && lines.First <= part.First && part.First <= lines.Last }
	// Several messages between the same two differ only in their words.
	if i := slices.IndexFunc(parts, func(part body.Part) bool { return there(part) && part.Label == was.Label }); i >= 0 {
		return i
	}
	if i := slices.IndexFunc(parts, there); i >= 0 {
		return i
	}
	if was.Node != "" && len(lists.Where(before, same)) == 1 && len(lists.Where(parts, same)) == 1 {
		return slices.IndexFunc(parts, same)
	}
	return -1
}
