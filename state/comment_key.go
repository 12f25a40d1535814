package state

import (
	"fmt"
	"net/url"
	"strconv"
	"strings"
)

// keyPrefix starts a comment's key, and replyPrefix that of a reply. No anchor has a colon.
const (
	keyPrefix   = "at:"
	replyPrefix = keyPrefix + ":"
)

// Key names the comment in its draft, and is given as the Anchor of a [Write] or an [Edit].
// It spells out the place, so writing to a key that the draft lacks makes that comment:
//
//	at:<in>:<snapshot>:<new or old>:<from>:<to>:<kind>:<anchor>:<path, escaped as in a URL>
//
// The lines are 0 for a whole file. A pin's element may follow, its device's width as d<width>,
// a phrase as w<start>-<end>, old lines as o<from>-<to>, a picture's pixel as p<figure>-<x>-<y>,
// the version that those are of as a<snapshot>, and a step that it replies to as s<mark>. For a reply, see [ReplyKey].
//
// The version is part of it, so words land on the text that the person saw, whatever the agent has done since.
func (c Comment) Key() string {
	p := c.Place
	switch {
	case c.Follows:
		return ReplyKey(c.ID, c.Kind == Query)
	case p.Snapshot == "":
		return c.Anchor
	}
	side := "new"
	if p.Old {
		side = "old"
	}
	parts := []string{p.In, p.Snapshot, side, strconv.Itoa(p.From), strconv.Itoa(p.To), string(c.Kind), c.Anchor, url.QueryEscape(p.Path)}
	if p.Element > 0 {
		parts = append(parts, strconv.Itoa(p.Element))
	}
	if p.Width > 0 {
		parts = append(parts, "d"+strconv.Itoa(p.Width))
	}
	if p.End > 0 {
		parts = append(parts, fmt.Sprintf("w%d-%d", p.Start, p.End))
	}
	if p.OldFrom > 0 {
		parts = append(parts, fmt.Sprintf("o%d-%d", p.OldFrom, p.OldTo))
	}
	if p.Against != "" {
		parts = append(parts, "a"+p.Against)
	}
	if p.Figure > 0 {
		parts = append(parts, fmt.Sprintf("p%d-%d-%d", p.Figure, p.X, p.Y))
	}
	if c.Step != "" {
		parts = append(parts, "s"+c.Step)
	}
	return keyPrefix + strings.Join(parts, ":")
}

// ReplyKey is the key of the person's next words under a sent comment. If they ask, those can leave by themselves; see [SendQuestion].
func ReplyKey(id CommentID, asks bool) string {
	if asks {
		return replyPrefix + string(id) + ":" + string(Query)
	}
	return replyPrefix + string(id)
}

// parseKey returns the empty comment that has that key.
func parseKey(key string) (Comment, error) {
	noKey := invalid("%q is not a comment's key.", clip(key))
	if rest, isReply := strings.CutPrefix(key, replyPrefix); isReply {
		id, kind, _ := strings.Cut(rest, ":")
		c := Comment{ID: commentID(CommentID(id).number()), Kind: CommentKind(kind), Follows: true}
		if c.Key() != key {
			return Comment{}, noKey
		}
		return c, nil
	}
	part := strings.Split(strings.TrimPrefix(key, keyPrefix), ":")
	if len(part) < 8 {
		return Comment{}, noKey
	}
	var in input
	path, err := url.QueryUnescape(part[7])
	if err != nil || len(path) > 4096 {
		in.fail(invalid("%q is not a file's path.", clip(part[7])))
	}
	c := Comment{
		Anchor: in.line("The anchor", part[6]),
		Kind:   oneOf(&in, "kind of comment", CommentKind(part[5]), commentKinds...),
		Place: Place{
			In: part[0], Snapshot: part[1], Old: part[2] == "old", From: number(part[3]), To: number(part[4]),
			Path: strings.ToValidUTF8(path, "\uFFFD"), Whole: part[3] == "0",
		},
	}
	for _, extra := range part[8:] {
		if step, replies := strings.CutPrefix(extra, "s"); replies && safeID(step) {
			c.Step = step
		} else if !c.Place.readExtra(extra) {
			return Comment{}, noKey
		}
	}
	if !c.wellPlaced() {
		return Comment{}, noKey
	}
	return c, in.err
}

// readExtra takes in one of the parts that follow the path in a key, and reports whether it is one.
func (p *Place) readExtra(extra string) bool {
	if extra == "" {
		return false
	}
	first, last, _ := strings.Cut(extra[1:], "-")
	switch extra[0] {
	case 'd':
		p.Width = number(extra[1:])
		return p.Width > 0 && p.Element > 0
	case 'w':
		p.Start, p.End = number(first), number(last)
		return p.Start < p.End
	case 'o':
		p.OldFrom, p.OldTo = number(first), number(last)
		return 0 < p.OldFrom && p.OldFrom <= p.OldTo
	case 'p':
		x, y, _ := strings.Cut(last, "-")
		p.Figure, p.X, p.Y = number(first), number(x), number(y)
		return p.Figure > 0
	case 'a':
		p.Against = extra[1:]
		return isSnapshot(p.Against)
	}
	p.Element = number(extra)
	return p.Element > 0
}

// wellPlaced reports whether the parts of a key go together.
func (c Comment) wellPlaced() bool {
	p := c.Place
	switch {
	case !safeID(p.In) || !isSnapshot(p.Snapshot) || p.To < p.From:
		return false
	case p.Figure > 0 && (c.Kind != Remark && c.Kind != Query || p.End+p.OldFrom > 0 || c.Anchor != ""):
		return false
	case p.Whole:
		return p.To+p.End+p.OldFrom+p.Element == 0 && c.Anchor == "" && c.Kind != Strikeout && c.Kind != Suggestion
	case p.Element > 0:
		return p.From > 0 && (c.Kind == Remark || c.Kind == Query) && c.Anchor == ""
	}
	return p.From > 0 && (p.End == 0 || p.OldFrom == 0 && c.Kind != Reversal)
}
