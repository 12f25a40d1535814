package page

import (
	"time"

	"github.com/yourcall-mcp/yourcall/tui/internal/render"
)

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

// fetch returns something from the page's cache, and whether it is ready. If need be it has it made. Make also says about how many bytes it takes.
func fetch[T any](s *Page, key cacheKey, when timing, make func() (T, int)) (value T, ready bool) {
	d := s.cache
	if d == nil {
		value, _ = make()
		return value, true
	}
	e := d.entries[key]
	if e == nil {
		if d.entries == nil {
			d.entries = map[cacheKey]*cacheEntry{}
		}
		e = &cacheEntry{make: func() (any, int) { return make() }, bytes: len(key.text) + 256}
		d.entries[key], d.bytes = e, d.bytes+e.bytes
	}
	e.timing = when
	if when.atOnce && !e.ready && !e.busy {
		value, size := e.make()
		d.fill(e, value, size)
	}
	expired := when.life > 0 && !when.frozen && time.Now().After(e.expires)
	if e.round != d.round && !e.busy && (!e.ready || expired) {
		d.wanted = append(d.wanted, e)
	}
	e.round = d.round
	s.Partial = s.Partial || !e.ready
	value, _ = e.value.(T)
	return value, e.ready
}

type cacheEntry struct {
	value any
	make  func() (any, int)
	ready bool
	busy  bool
	// expires is set for a drawing of a file, which is shown meanwhile but made again.
	expires time.Time
	timing
	round int
	bytes int
}

func (d *cache) fill(e *cacheEntry, value any, size int) {
	if !e.ready || !e.frozen {
		e.value = value
	}
	e.ready, e.busy, e.expires = true, false, time.Now().Add(e.life)
	e.bytes, d.bytes = e.bytes+size, d.bytes+size
}
