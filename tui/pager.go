package tui

import (
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
	"github.com/yourcall-mcp/yourcall/tui/internal/page"
)

// pager shows a long page on the full screen: the help, a diff, a comparison.
type pager struct {
	views []view
	at    int
	// thread is what the pages are about, as it was when they opened, or nil.
	thread            *state.Thread
	from              mode
	top, left, height int
	page              *page.Page
}

// view is one of a pager's pages.
type view struct {
	title string
	write func(*page.Page)
	// source, if set, gives what y copies. It runs off the key path.
	source func() (string, error)
}

func (*pager) scope() scope { return inPager }

func (m *model) openPager(t *state.Thread, views ...view) {
	m.mode = &pager{views: views, thread: t, from: m.mode, page: m.newPage(m.width)}
}

func (p *pager) arrange(m *model, area rect) {
	spare := p.page.Lines[:0]
	p.page, p.height = m.newPage(area.width), area.height-1
	p.page.Lines = spare
	if p.views[p.at].write(p.page); !p.page.Partial {
		p.top, p.left = look.Clamp(p.top, 0, len(p.page.Lines)-p.height), look.Clamp(p.left, 0, p.page.Wide-p.page.Width)
	}
	m.draw(m.pages.Colour(p.page, p.top, p.height))
}

func (p *pager) draw(m *model, width, _ int) []string {
	title := m.Accent(m.Bold(strings.ToUpper(p.views[p.at].title)))
	if p.thread != nil {
		title += " " + m.Dim(string(p.thread.ID)+" "+look.Clean(p.thread.Title))
	}
	return append([]string{" " + look.Cut(title, width-2)}, p.page.View(p.top, p.left, p.height)...)
}

func (p *pager) more() string { return p.page.More(p.top, p.height) }

func (p *pager) scrollPages(by int) { p.top += by * max(1, p.height-1) }

func (p *pager) pan(by int) { p.left += by * max(panStep, p.page.Stride) }

// next goes to the next view, and from the last one back to the thread.
func (p *pager) next(m *model) {
	if p.at == len(p.views)-1 {
		m.mode = p.from
		return
	}
	p.at, p.top, p.left = p.at+1, 0, 0
}

func (p *pager) choose(m *model, number int) {
	if p.thread != nil {
		m.mode = p.from
		m.choose(p.thread, number)
	}
}

// point leaves a fix's diff for the same place in the thread, where it takes comments.
func (p *pager) point(m *model) {
	if p.thread == nil || p.thread.ID != m.threads.cursor {
		return
	}
	m.browse()
	m.point(p.thread)
	if i := slices.IndexFunc(p.page.Stops, func(s page.Stop) bool { return s.First >= p.top }); i >= 0 {
		m.reading.cursor.at, m.reading.cursor.seek = p.page.Stops[i].Address, toTop
	}
}

func (p *pager) copy(m *model) {
	if v := p.views[p.at]; v.source != nil {
		m.later(func() result {
			text, err := v.source()
			if err != nil {
				return failure(err)
			}
			return func(m *model) { m.copy("the diff", text) }
		})
	}
}
