package page

import (
	"maps"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/body"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
	"github.com/yourcall-mcp/yourcall/tui/internal/render"
)

// Texts is what pages need of [state.Texts]. It may read files, so it is called off the key path.
type Texts interface {
	Source(project string, t *state.Thread, name string) *state.Source
	Parts(*state.Thread, *state.Source) []body.Part
	Comments(project string, t *state.Thread, d *state.Draft, shown ...*state.Source) []state.Placed
	Changes(known *state.Snapshot, t *state.Thread) state.Changes
}

// Maker starts pages, and keeps the drawings that they share.
type Maker struct {
	bodyStyle
	Texts     Texts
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
	return &Page{Palette: l, bodyStyle: m.bodyStyle, maker: m, Snap: snap, Width: width, Now: now}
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
	if m.colouring || s == nil || height <= 0 {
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
		rows := make([][][]render.Row, len(wanted))
		for i, part := range wanted {
			rows[i] = part.file.numbered.Coloured(part.lines)
		}
		return func() {
			m.colouring = false
			for i, part := range wanted {
				part.take(rows[i])
			}
		}
	}}
}

const (
	// cacheBudget is how many bytes of drawings are kept beyond those in use.
	cacheBudget = 2 << 20
	// mostAtOnce is above one so that a huge body does not hold up the next thread's.
	mostAtOnce = 3
)

// cache is the cache of all that is too slow to draw on the key path.
type cache struct {
	entries map[cacheKey]*cacheEntry
	wanted  []*cacheEntry
	round   int
	running int
	bytes   int
}

// cacheKey is everything that a drawing depends on.
type cacheKey struct {
	kind, text, detail string
	width              int
	theme              render.Theme
	style              bodyStyle
}

// timing says when something for the cache is made.
type timing struct {
	// atOnce makes it on the key path. That is for the first frame, and for what is very small.
	atOnce bool
	// life, if set, is how long it lasts before it is made again. It is shown meanwhile, and for good while frozen.
	life   time.Duration
	frozen bool
}

var (
	later  = timing{}
	atOnce = timing{atOnce: true}
)

// fetch returns something from the page's cache, and whether it is ready. Make also says about how many bytes it takes.
func fetch[T any](s *Page, key cacheKey, when timing, make func() (T, int)) (value T, ready bool) {
	if s.cache == nil {
		value, _ = make()
		return value, true
	}
	held, ready := s.cache.get(key, when, func() (any, int) { return make() })
	if !ready {
		s.Partial = true
		return value, false
	}
	return held.(T), true
}

type cacheEntry struct {
	value any
	make  func() (any, int)
	ready bool
	busy  bool
	// expires is set for a drawing of a file, which is shown meanwhile but made again.
	expires time.Time
	life    time.Duration
	frozen  bool
	round   int
	bytes   int
}

// get returns the value if there is one, and has it made if need be.
func (d *cache) get(key cacheKey, when timing, make func() (any, int)) (any, bool) {
	e := d.entries[key]
	if e == nil {
		if d.entries == nil {
			d.entries = map[cacheKey]*cacheEntry{}
		}
		e = &cacheEntry{make: make, life: when.life, bytes: len(key.text) + 256}
		d.entries[key], d.bytes = e, d.bytes+e.bytes
	}
	if when.atOnce && !e.ready && !e.busy {
		value, size := e.make()
		d.fill(e, value, size)
	}
	expired := when.life > 0 && !when.frozen && time.Now().After(e.expires)
	if e.round != d.round && !e.busy && (!e.ready || expired) {
		d.wanted = append(d.wanted, e)
	}
	e.round, e.frozen = d.round, when.frozen
	return e.value, e.ready
}

func (d *cache) fill(e *cacheEntry, value any, size int) {
	if !e.ready || !e.frozen {
		e.value = value
	}
	e.ready, e.busy, e.expires = true, false, time.Now().Add(e.life)
	e.bytes, d.bytes = e.bytes+size, d.bytes+size
}
