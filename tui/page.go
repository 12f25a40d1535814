package tui

import (
	"fmt"
	"strings"
	"time"

	"charm.land/lipgloss/v2"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/diff"
	"github.com/yourcall-mcp/yourcall/state/text"
	"github.com/yourcall-mcp/yourcall/tui/internal/render"
)

// readable is the widest that prose is set, however wide the pane.
const readable = 100

// bodyStyle is how the person wants bodies drawn.
type bodyStyle struct {
	prose    render.ProseStyle
	wrapCode bool
}

// page is lines being written for the screen: a thread, or what a pager shows.
type page struct {
	look
	bodyStyle
	store *state.Store
	snap  *state.Snapshot
	// origin says in the inbox whose thread it is, since its heading may be out of sight.
	origin string
	// docs is nil when there are no keys to keep waiting, and all is drawn at once.
	docs  *docs
	width int
	now   time.Time
	// marked is the choice that Tab is on, and editing the text that the editor shows.
	marked  int
	editing *place

	// commitDiff is [Options.CommitDiff].
	commitDiff func(project, commit string) (string, error)
	placements *placements
	// firstRows, until the pane has drawn its first thread, is how many rows that must not wait.
	firstRows int
	// known is the session as it was when the person opened the thread. Without it no changes are shown.
	known *state.Snapshot
	// flipped, filled, pointedAt and openings are as the person has set them for this thread; see [reading].
	flipped, filled, pointedAt bool
	openings                   map[fileID]opening

	// sources are the thread's texts that had to be read, and comments its comments in them.
	sources      []*state.Source
	comments     *placement
	changes      changes
	showsChanges bool
	// progress says how many of a diff's files have been read.
	progress string

	block
	// wrapped counts the lines that were wrapped on the key path.
	wrapped int
	// stride is how far one step sideways should go, if the page has columns.
	stride int
	// latest is the first line of the last message, if that is the agent's.
	latest int
	// ahead is set for a page that is written only so that its drawings get made.
	ahead bool
	// partial is set if some of it is still being drawn.
	partial bool
}

type line struct {
	prefix, text string
	slides       bool
	// choice is the number of the option whose card begins here.
	choice int
	// code, if set, stands for the text: this is that piece of it, drawn with its stretch.
	code    *diff.Line
	stretch *stretch
	piece   int
}

// newPage starts a page for an area of that width, with a margin on either side.
func (m *model) newPage(width int) *page {
	return &page{
		look: m.look, bodyStyle: m.bodyStyle, store: m.Store, snap: m.snap,
		docs: &m.docs, width: max(1, width-2), now: m.now(),
		commitDiff: m.CommitDiff, placements: &m.placements,
	}
}

// threadPage starts the page for a thread. Code in a review wraps unless the person says
// otherwise, so that nothing is approved unseen.
func (m *model) threadPage(t *state.Thread, width int) *page {
	s := m.newPage(width)
	s.snap = m.of(t)
	s.known, s.origin = s.snap, m.all().Origin(s.snap, t, s.now)
	if t.Reviews() {
		s.wrapCode = !m.reviewsScroll
	}
	return s
}

// forFirstFrame is the timing of what the first frame must not be without.
func (s *page) forFirstFrame() timing { return timing{atOnce: s.firstRows > 0} }

func (s *page) add(prefix string, lines ...string) {
	for _, text := range lines {
		s.lines = append(s.lines, line{prefix: prefix, text: text})
	}
}

// gap leaves one empty line.
func (s *page) gap() {
	if n := len(s.lines); n > 0 && s.lines[n-1] != (line{}) {
		s.add("", "")
	}
}

func (s *page) room(prefix string) int { return max(1, s.width-cellWidth(prefix)) }

// cached adds a drawing. Until it is ready, the start of meanwhile stands in for it.
func (s *page) cached(prefix string, key docKey, meanwhile string, draw func(width int) render.Doc) {
	key.width, key.theme, key.style = s.room(prefix), s.theme, s.bodyStyle
	isBody := strings.HasPrefix(key.kind, "body")
	if s.wrapCode && !isBody && s.stride == 0 { // A body wraps its own code, and columns cannot be wrapped.
		draw = folded(draw)
	}
	doc, ready := fetch(s, key, later, func() (drawing, int) {
		doc, size := draw(key.width), 0
		for _, line := range doc.Lines {
			size += len(line) + 32 // With its header and its source.
		}
		return measure(doc, key.width), size
	})
	if s.ahead {
		return
	}
	if !ready && len(s.lines) < 200 {
		doc.Lines = render.Plain(start(meanwhile), key.width)
	}
	slides := doc.Width > key.width
	if slides {
		s.wide = max(s.wide, doc.Width+cellWidth(prefix))
	}
	// In a body the prose stays put. Anything else is one block.
	inBlocks := isBody && doc.wide != nil
	for i, text := range doc.Lines {
		s.lines = append(s.lines, line{prefix: prefix, text: text, slides: slides && (!inBlocks || doc.wide[i])})
	}
}

// body adds an agent's Markdown, Mermaid or HTML where it takes no comments.
func (s *page) body(prefix, text string, format state.Format) {
	if text == "" {
		return
	}
	o := render.Options{Theme: s.theme, Prose: s.prose, WrapCode: s.wrapCode}
	key := docKey{kind: "body " + string(format), text: text}
	s.cached(prefix, key, text, func(width int) render.Doc {
		o.Width = width
		return render.Body(text, format, o)
	})
}

// folded wraps the lines of a drawing if it is too wide.
func folded(draw func(width int) render.Doc) func(width int) render.Doc {
	return func(width int) render.Doc {
		doc := draw(width)
		if doc.Width <= width {
			return doc
		}
		var lines []string
		for _, line := range doc.Lines {
			rows := strings.Split(lipgloss.Wrap(line, max(1, width-2), ""), "\n")
			lines = append(append(lines, rows[0]), indent("  ", rows[1:])...)
		}
		return docOf(lines)
	}
}

// words adds text in which nothing is interpreted.
func (s *page) words(prefix, text string, style func(string) string) {
	if len(text) <= 2048 && s.wrapped < 500 {
		lines := wrap(text, min(readable, s.room(prefix)), style)
		s.wrapped += len(lines)
		s.add(prefix, lines...)
		return
	}
	s.cached(prefix, docKey{kind: "words", text: text, detail: style("x")}, text, func(width int) render.Doc {
		return render.Doc{Lines: wrap(text, min(readable, width), style)}
	})
}

// hanging adds words with lead before their first line, and returns that line's index.
func (s *page) hanging(lead, text string, style func(string) string) int {
	first := len(s.lines)
	if s.words(spaces(cellWidth(lead)), text, style); len(s.lines) == first {
		s.add("", "")
	}
	s.lines[first].prefix = lead
	return first
}

func docOf(lines []string) render.Doc {
	doc := render.Doc{Lines: lines}
	for _, line := range lines {
		doc.Width = max(doc.Width, cellWidth(line))
	}
	return doc
}

// view is the part of the page that shows.
func (s *page) view(top, left, height int) []string {
	top = clamp(top, 0, len(s.lines))
	var lines []string
	for _, l := range s.lines[top:min(len(s.lines), top+max(0, height))] {
		by := 0
		if l.slides {
			by = left
		}
		prefix, text := l.parts()
		lines = append(lines, " "+prefix+s.window(text, by, s.room(prefix)))
	}
	return lines
}

// more says what lies out of sight, and the keys that reach it.
func (s *page) more(top, height int) string {
	var down, across string
	if n := len(s.lines) - top - height; n > 0 {
		down = s.dim(fmt.Sprintf("↓ %s ", text.Count(n, "line"))) + s.accent("Space")
	} else if top > 0 {
		down = s.dim("↑ ") + s.accent("b")
	}
	if s.wide > s.width {
		across = s.dim("↔ ") + s.accent("h l")
	}
	return join("  ", across, down)
}
