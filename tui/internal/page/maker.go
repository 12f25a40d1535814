package page

import (
	"maps"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/body"
	"github.com/yourcall-mcp/yourcall/state/diff"
	"github.com/yourcall-mcp/yourcall/state/keys"
	"github.com/yourcall-mcp/yourcall/state/lists"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
)

// Texts is what pages and their reader need of [state.Texts]. It may read files, so the key path asks only about texts that are in memory.
type Texts interface {
	Source(project string, t *state.Thread, name string) *state.Source
	Parts(*state.Thread, *state.Source) []body.Part
	Comments(project string, t *state.Thread, d *state.Draft, shown ...*state.Source) []state.Placed
	Signposts(session *state.Session, t *state.Thread, shown *state.Source) []state.Placed
	Changes(known *state.Snapshot, t *state.Thread) state.Changes
	FilePictures(project string, t *state.Thread, src, earlier *state.Source, f *diff.File) (state.PictureChange, bool)
	LastTurn(*state.Thread) state.Changes
	AnchorKey(project string, t *state.Thread, d *state.Draft, anchor string) (string, error)
	ReadAgain(project string, t *state.Thread) (*state.Subject, error)
}

// Maker starts pages, and keeps the drawings that they share.
type Maker struct {
	bodyStyle
	Texts     Texts
	Keys      keys.Map
	ImagePath func(state.Image) string
	// Precedents are those of each session on screen, by its id.
	Precedents map[string]state.Precedents

	cache      cache
	placements placements
	// colouring is set while code is being coloured.
	colouring bool
}

// Work is something too slow for the key path. It runs on any goroutine, and what it returns on the one that makes pages.
type Work func() (keep func())

// New starts a page for an area of that width, with a margin on either side.
func (m *Maker) New(l look.Palette, snap *state.Snapshot, width int, now time.Time) *Page {
	s := m.Whole(l, snap, max(1, width-2), now)
	s.cache = &m.cache
	return s
}

// Whole starts a page for print. No key waits for it, so all of it is drawn at once, and nothing is folded.
func (m *Maker) Whole(l look.Palette, snap *state.Snapshot, width int, now time.Time) *Page {
	return &Page{Palette: l, bodyStyle: m.bodyStyle, maker: m, Snap: snap, Width: width, Now: now, beginnings: map[string]int{}}
}

// Consequence previews the send of a thread's draft.
func (m *Maker) Consequence(snap *state.Snapshot, t *state.Thread) state.Consequence {
	return m.Precedents[snap.ID].Consequence(snap, t)
}

// Begin starts a frame. What its pages then ask for is what [Maker.Wanted] returns, and what stays in the cache.
func (m *Maker) Begin() {
	m.cache.round++
	m.cache.wanted = nil
}

// Wanted returns work on what this frame lacks. The rest is wanted again by the next one, if it is still on screen.
func (m *Maker) Wanted() (work []Work) {
	d := &m.cache
	for _, e := range d.wanted[:min(len(d.wanted), mostAtOnce-d.running)] {
		e.busy = true
		d.running++
		work = append(work, func() func() {
			value, size := e.make()
			return func() {
				d.running--
				d.fill(e, value, size)
			}
		})
	}
	if d.bytes > cacheBudget {
		maps.DeleteFunc(d.entries, func(_ cacheKey, e *cacheEntry) bool { return e.round != d.round && !e.busy })
		d.bytes = 0
	}
	return work
}

// Expire has every drawing of a file made again.
func (m *Maker) Expire() {
	for _, e := range m.cache.entries {
		e.expires = time.Time{}
	}
}

// Colour returns the work of colouring a page's code on screen, and then that of the screens next to it.
func (m *Maker) Colour(s *Page, top, height int) []Work {
	if m.colouring || height <= 0 {
		return nil
	}
	wanted := s.uncoloured(top, top+height)
	if len(wanted) == 0 {
		wanted = s.uncoloured(top-height, top+3*height)
	}
	if len(wanted) == 0 {
		return nil
	}
	m.colouring = true
	return []Work{func() func() {
		rows := lists.Map(wanted, (*colourRun).draw)
		return func() {
			m.colouring = false
			for i, part := range wanted {
				part.take(rows[i])
			}
		}
	}}
}
