package tui

import (
	"io"
	"os"
	"strings"
	"time"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/tui/internal/render"
)

// ShowOptions say what [Show] prints.
type ShowOptions struct {
	Store   *state.Store
	Session state.Ref
	// Thread is the one to print, archived or not. Without it the session's lanes are printed.
	Thread state.ThreadID
	// Width is the terminal's if it is 0, or 80 where there is no terminal.
	Width int
	Theme string
	// MarkdownStyle is as in [Options]. The pane's own stands in for one that [CheckMarkdownStyle] refuses.
	MarkdownStyle string
}

// Show prints a session or a thread as the pane draws it, and whole what the
// pane would scroll sideways. Unless w is a terminal, the text is plain.
func Show(w io.Writer, o ShowOptions) error {
	snap, err := o.Store.Load(o.Session)
	if err != nil {
		return err
	}
	l, width, terminal := lookOf(true, true), 80, false
	if f, ok := w.(*os.File); ok && term.IsTerminal(f.Fd()) {
		if columns, _, err := term.GetSize(f.Fd()); err == nil && columns > 0 {
			width = columns
		}
		l, terminal, w = newLook(o.Theme), true, colorprofile.NewWriter(f, os.Environ())
	}
	if o.Width > 0 {
		width = o.Width
	}
	s := &page{look: l, store: o.Store, snap: snap, width: width, now: time.Now(), placements: new(placements)}
	s.prose, _ = render.LoadProseStyle(o.MarkdownStyle)
	t := new(state.Thread)
	if o.Thread == "" {
		s.session(o.Session.Label)
	} else if t, err = o.Store.Thread(snap.Session, o.Thread); err != nil {
		return err
	} else {
		s.thread(t).replies(t)
	}
	var b strings.Builder
	for _, line := range s.lines {
		prefix, text := line.parts()
		text = prefix + text
		if !terminal {
			text = ansi.Strip(text)
		}
		b.WriteString(strings.TrimRight(text, " ") + "\n")
	}
	_, err = io.WriteString(w, strings.TrimRight(b.String(), "\n")+"\n")
	if round := len(t.Review.Rounds); err == nil && round > snap.Drafts.Shown(t.ID) && t.Status != state.Resolved {
		_, _ = o.Store.Do(snap.Ref, state.CLI, state.Shown{Thread: t.ID, Round: round}) // A home that cannot be written takes no reply either.
	}
	return err
}

func (s *page) session(label string) {
	ref := s.snap.Ref
	if label != "" {
		ref.Label = label
	}
	place := s.store.Whereabouts(ref.Project)
	s.add("", s.drawHeading(s.sessionHeading(s.snap, place.Title(ref), place.Branch), s.width, true)...)
	s.body(" ", s.snap.Summary, state.Markdown)
	rows, _ := rowsOf(s.snap.Session, state.Filter{})
	if len(rows) == 0 {
		s.words(" ", "No threads yet. `yourcall setup` connects an agent, and `yourcall demo` shows the loop.", s.dim)
	}
	c := s.columnsFor(func(*state.Thread) *state.Snapshot { return s.snap }, rows, s.width, far)
	for _, r := range rows {
		if r.thread == nil {
			s.gap()
			s.add("", cut(s.laneHeading(s.snap, r), s.width))
			continue
		}
		// There is no cursor to bring up a title whole, so a long one goes on below.
		room := c.title
		if c.tags == 0 {
			room = min(room, c.room-10)
		}
		title := append(wrap(r.thread.Title, room, plain), "")
		s.add("", cut("  "+s.threadRow(s.snap, r.thread, title[0], c), s.width))
		s.add(spaces(c.id+5), title[1:max(1, len(title)-1)]...)
	}
	s.notes()
}
