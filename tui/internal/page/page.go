// Package page writes a thread, or anything else that is read, as rows for the screen. Start at [Maker] and [Page.Thread].
//
// A page is written again at every key, from drawings that are made off the key path and kept in a
// cache. It has stops, which the cursor in the text moves over (address.go). Code and diffs are
// listings, whose rows are only counted until they come near the screen (listing.go).
package page

import (
	"fmt"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/keys"
	"github.com/yourcall-mcp/yourcall/state/text"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
	"github.com/yourcall-mcp/yourcall/tui/internal/queue"
	"github.com/yourcall-mcp/yourcall/tui/internal/render"
)

// PanStep is how many cells a step sideways goes.
const PanStep = 8

// Readable is the widest that prose is set, however wide the pane.
const Readable = 100

// bodyStyle is how the person wants bodies drawn.
type bodyStyle struct {
	Prose    render.ProseStyle
	WrapCode bool
	// SideBySide is set if the old side of a diff stands beside the new.
	SideBySide bool
}

// Viewing is how the person looks at a thread. It outlasts a page.
type Viewing struct {
	// Known is the session as it was when this version came on screen. Without it no changes are shown.
	Known *state.Snapshot
	// Flipped is set if they have switched between what changed and the whole, and Filled gives the thread the whole pane.
	Flipped, Filled bool
	// LastTurn is set while an agent's own thread shows the changes of that turn alone.
	LastTurn bool
	// Marked is the choice that Tab is on.
	Marked   int
	Openings map[FileID]Opening
	// AllCommits, if set, is their own word on whether a review's commits show with their whole messages.
	AllCommits *bool
}

// Page is lines being written for the screen: a thread, or what a pager shows.
type Page struct {
	look.Palette
	bodyStyle
	maker *Maker
	Snap  *state.Snapshot
	// Origin says in the inbox whose thread it is, since its heading may be out of sight.
	Origin string
	// cache is nil when there are no keys to keep waiting, and all is drawn at once.
	cache *cache
	Width int
	Now   time.Time
	Viewing
	// Editing is the text that the editor shows, and HasCursor is set while the cursor is in the text.
	Editing   *queue.Slot
	HasCursor bool
	// FirstRows, in the first frame, is how many rows that must not wait.
	FirstRows int
	// TakesTree is set if a wide page is to leave room for the tree of a diff's files. TreeWidth is what it has left, and no part of Width.
	TakesTree bool
	TreeWidth int
	// Sides, if set, is the person's own word on whether diffs stand side by side.
	Sides *bool

	// sources are the thread's texts that had to be read, and Comments its comments in them.
	sources      []*state.Source
	Comments     placement
	Changes      changes
	ShowsChanges bool
	// Files are those of the reviewed diff that the page shows, of which FilesRead are marked as read.
	Files     []*Listing
	FilesRead int
	// HasRead reports whether the file with that mark is one of those.
	HasRead func(mark string) bool
	// HasComments is set if a comment is among the stops.
	HasComments bool

	block
	// beginnings are the rows at which the parts of the thread begin, by their names in [present.Place].
	beginnings map[string]int
	// wrapped counts the lines that were wrapped on the key path.
	wrapped int
	// Stride is how far one step sideways should go, if the page has columns.
	Stride int
	// Latest is the first line of the last message, if that is the agent's.
	Latest int
	// Ahead is set for a page that is written only so that its drawings get made.
	Ahead bool
	// Partial is set if some of it is still being drawn.
	Partial bool
}

// Line is one row of a page.
type Line struct {
	prefix, text string
	// Slides is set if it scrolls sideways.
	Slides bool
	// Choice is the number of the option whose card begins here.
	Choice int
	// code, if set, stands for the text: this is that piece of it.
	code  *codeRow
	piece int
}

// forFirstFrame is the timing of what the first frame must not be without.
func (s *Page) forFirstFrame() timing { return timing{atOnce: s.FirstRows > 0} }

func (s *Page) Add(prefix string, lines ...string) {
	for _, text := range lines {
		s.Lines = append(s.Lines, Line{prefix: prefix, text: text})
	}
}

// Gap leaves one empty line.
func (s *Page) Gap() {
	if n := len(s.Lines); n > 0 && s.Lines[n-1] != (Line{}) {
		s.Add("", "")
	}
}

func (s *Page) room(prefix string) int { return max(1, s.Width-look.Width(prefix)) }

// cached adds a drawing, which scrolls sideways as one block. Until it is ready, the start of meanwhile stands in for it.
func (s *Page) cached(prefix string, key cacheKey, meanwhile string, draw func(width int) []string) {
	key.width, key.theme, key.style = s.room(prefix), s.Theme, s.bodyStyle
	b, ready := fetch(s, key, later, func() (*block, int) {
		b, lines := new(block), draw(key.width)
		for _, text := range lines {
			b.Wide = max(b.Wide, look.Width(text))
		}
		for _, text := range lines {
			b.Lines = append(b.Lines, Line{text: text, Slides: b.Wide > key.width})
		}
		return b, b.size()
	})
	switch {
	case s.Ahead:
	case ready:
		s.copyRows(prefix, b, 0, len(b.Lines))
	case len(s.Lines) < 200:
		s.Add(prefix, render.Plain(look.Beginning(meanwhile), key.width)...)
	}
}

// Words adds text in which nothing is interpreted.
func (s *Page) Words(prefix, text string, style func(string) string) {
	if len(text) <= 2048 && s.wrapped < 500 {
		lines := look.Wrap(text, min(Readable, s.room(prefix)), style)
		s.wrapped += len(lines)
		s.Add(prefix, lines...)
		return
	}
	s.cached(prefix, cacheKey{kind: "words", text: text, detail: style("x")}, text, func(width int) []string {
		return look.Wrap(text, min(Readable, width), style)
	})
}

// Hanging adds words with lead before their first line, and returns that line's index.
func (s *Page) Hanging(lead, text string, style func(string) string) int {
	first := len(s.Lines)
	if s.Words(look.Spaces(look.Width(lead)), text, style); len(s.Lines) == first {
		s.Add("", "")
	}
	s.Lines[first].prefix = lead
	return first
}

// View is the part of the page that shows.
func (s *Page) View(top, left, height int) []string {
	top = look.Clamp(top, 0, len(s.Lines))
	var lines []string
	for _, l := range s.Lines[top:min(len(s.Lines), top+max(0, height))] {
		by := 0
		if l.Slides {
			by = left
		}
		if l.code != nil && l.code.halved {
			lines = append(lines, " "+s.bothSides(l, by))
			continue
		}
		prefix, text := l.Parts()
		lines = append(lines, " "+prefix+s.Window(text, by, s.room(prefix)))
	}
	return lines
}

// Keys returns the bindings, for a page that names them.
func (s *Page) Keys() keys.Map { return s.maker.Keys }

// More says what lies out of sight, and the keys that reach it.
func (s *Page) More(top, height int) string {
	var down, across string
	if n := len(s.Lines) - top - height; n > 0 {
		down = s.Dim(fmt.Sprintf("↓ %s ", text.Count(n, "line"))) + s.Accent(s.Keys().Label("page_down"))
	} else if top > 0 {
		down = s.Dim("↑ ") + s.Accent(s.Keys().Label("page_up"))
	}
	if s.Wide > s.Width {
		across = s.Dim("↔ ") + s.Accent(s.Keys().Sprintf("{left} {right}"))
	}
	return look.Join("  ", across, down)
}
