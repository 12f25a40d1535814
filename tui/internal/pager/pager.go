// Package pager shows a long page on the full screen: the help, a diff, a comparison.
package pager

import (
	"errors"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/diff"
	"github.com/yourcall-mcp/yourcall/state/present"
	"github.com/yourcall-mcp/yourcall/tui/internal/desktop"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
	"github.com/yourcall-mcp/yourcall/tui/internal/mode"
	"github.com/yourcall-mcp/yourcall/tui/internal/page"
)

// Pager is the mode.
type Pager struct {
	*mode.Context
	views []View
	at    int
	// thread is what the pages are about, as it was when they opened, or nil.
	thread            *state.Thread
	top, left, height int
	page              *page.Page
}

// View is one of a pager's pages.
type View struct {
	Title string
	Write func(*page.Page)
	// Source, if set, gives what y copies. It runs off the key path.
	Source func() (string, error)
}

// Choose asks for one of the thread's choices to be staged.
type Choose struct {
	Thread *state.Thread
	Number int
}

// Comment asks for the cursor in the thread's text, where a fix's diff takes comments. At may be zero.
type Comment struct {
	Thread state.ThreadID
	At     page.Address
}

// Open returns the action that shows the first of the views. The thread may be nil, and several views of none are the help.
func Open(c *mode.Context, t *state.Thread, views ...View) mode.Action {
	return mode.Push{Mode: &Pager{Context: c, views: views, thread: t, page: c.NewPage(c.Width)}}
}

func (p *Pager) Keys() []mode.Binding {
	choices := 0
	if p.thread != nil {
		choices = len(present.Offered(p.thread, p.Snap.Drafts.Of(p.thread.ID)))
	}
	return []mode.Binding{
		mode.Rows(func(by int) { p.top += by }).Footer("scroll", 4),
		mode.Pages(p.scrollPages).Footer("page", 5),
		mode.Pair("half_down", "half_up", p.scrollPages),
		mode.Ends(func(by int) { p.top += by * look.Far }),
		mode.Sideways(func(by int) { p.left += by * max(page.PanStep, p.page.Stride) }),
		mode.Bind("wrap", func() { p.Pages.WrapCode = !p.Pages.WrapCode }),
		mode.Digits(choices, p.choose).Unless(choices == 0, "There is nothing to choose here.").Footer("choose", 6),
		mode.Bind("view next", p.next).FooterIf(len(p.views) > 1 && p.thread != nil, "next view", 7),
		mode.Bind("help", p.next).FooterIf(p.at < len(p.views)-1 && p.thread == nil, "all keys", 8),
		mode.Bind("comment", p.comment).Unless(p.thread == nil, "This page takes no comments.").FooterIf(len(p.page.Stops) > 0, "comment", 6),
		mode.Bind("copy", p.copy).Waits().Unless(p.views[p.at].Source == nil, "Only a diff can be copied from here."),
		mode.Bind("back quit info", mode.Close{Mode: p}).Footer("back", 9),
	}
}

// Arrange writes the page for an area, and returns the work of colouring it.
func (p *Pager) Arrange(width, height int) mode.Action {
	spare := p.page.Lines[:0]
	p.page, p.height = p.NewPage(width), height-1
	p.page.Lines = spare
	p.views[p.at].Write(p.page)
	if !p.page.Partial {
		p.top = look.Clamp(p.top, 0, len(p.page.Lines)-p.height)
		p.left = look.Clamp(p.left, 0, p.page.Wide-p.page.Width)
	}
	return mode.Draw(p.Pages.Colour(p.page, p.top, p.height))
}

func (p *Pager) Draw(width, _ int) (lines []string, more string) {
	title := p.Accent(p.Bold(strings.ToUpper(p.views[p.at].Title)))
	if p.thread != nil {
		title += " " + p.Dim(string(p.thread.ID)+" "+look.Clean(p.thread.Title))
	}
	return append([]string{" " + look.Cut(title, width-2)}, p.page.View(p.top, p.left, p.height)...), p.page.More(p.top, p.height)
}

func (p *Pager) scrollPages(by int) { p.top += by * max(1, p.height-1) }

// next goes to the next view, and from the last one back to the thread.
func (p *Pager) next() mode.Action {
	if p.at == len(p.views)-1 {
		return mode.Close{Mode: p}
	}
	p.at++
	p.top, p.left = 0, 0
	return nil
}

func (p *Pager) choose(number int) mode.Action {
	return mode.Steps{mode.Close{Mode: p}, Choose{p.thread, number}}
}

func (p *Pager) comment() mode.Action {
	c := Comment{Thread: p.thread.ID}
	if i := slices.IndexFunc(p.page.Stops, func(s page.Stop) bool { return s.First >= p.top }); i >= 0 {
		c.At = p.page.Stops[i].Address
	}
	return c
}

func (p *Pager) copy() mode.Action {
	source := p.views[p.at].Source
	return mode.Later(func() mode.Action {
		text, err := source()
		if err != nil {
			return err
		}
		return desktop.Copy("the diff", text)
	})
}

// ViewsOf returns the other ways to look at a thread, the newest news first.
func ViewsOf(texts page.Texts, r present.Row) []View {
	var views []View
	project, t := r.Snapshot.Project, r.Thread
	if plan := present.PlanOf(r); plan != nil {
		views = append(views, View{Title: "The plan", Write: func(s *page.Page) { s.Thread(plan) }})
	}
	if before := t.AnsweredBody; before != nil {
		views = append(views, View{
			Title:  "What changed",
			Write:  func(s *page.Page) { s.Rewrite(*before, t.Body) },
			Source: func() (string, error) { return diff.Compare("as you answered", "now", *before, t.Body).String(), nil },
		})
	}
	if t.FixName() != "" {
		views = append(views, View{
			Title: "The fix",
			Write: func(s *page.Page) {
				s.Gather(t)
				s.Fix(t)
			},
			Source: func() (string, error) {
				fix := texts.Source(project, t, state.InFix)
				if fix.Text == "" {
					return "", errors.New(fix.Note)
				}
				return fix.Text, nil
			},
		})
		if t.Progress == state.Done {
			slices.Reverse(views)
		}
	}
	if len(t.Options) > 1 {
		views = append(views, View{Title: "Compare", Write: func(s *page.Page) { s.Compare(t) }})
	}
	return views
}
