package tui

import (
	"cmp"
	"io"
	"os"
	"strings"
	"time"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/present"
	"github.com/yourcall-mcp/yourcall/tui/internal/list"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
	"github.com/yourcall-mcp/yourcall/tui/internal/page"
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
	l, width, terminal := look.New(true, true), 80, false
	if f, ok := w.(*os.File); ok && term.IsTerminal(f.Fd()) {
		if columns, _, err := term.GetSize(f.Fd()); err == nil && columns > 0 {
			width = columns
		}
		l, terminal, w = look.ForTheme(o.Theme), true, colorprofile.NewWriter(f, os.Environ())
	}
	if o.Width > 0 {
		width = o.Width
	}
	pages := page.Maker{Texts: o.Store.Texts, ImagePath: o.Store.ImagePath, Precedents: map[string]state.Precedents{snap.ID: o.Store.Precedents(snap)}}
	pages.Prose, _ = render.LoadProseStyle(o.MarkdownStyle)
	s := pages.Whole(l, snap, width, time.Now())
	t := new(state.Thread)
	if o.Thread == "" {
		writeSession(s, o.Session.Label, o.Store.Whereabouts(snap.Project))
	} else if t, err = o.Store.Thread(snap.Session, o.Thread); err != nil {
		return err
	} else {
		s.Thread(t).Replies(t)
	}
	var b strings.Builder
	for _, line := range s.Lines {
		prefix, text := line.Parts()
		text = prefix + text
		if !terminal {
			text = ansi.Strip(text)
		}
		b.WriteString(strings.TrimRight(text, " ") + "\n")
	}
	_, err = io.WriteString(w, strings.TrimRight(b.String(), "\n")+"\n")
	if round := t.LastRound(); err == nil && round > snap.Drafts.Shown(t.ID) && !t.Over() {
		_, _ = o.Store.Do(snap.Ref, state.CLI, state.Shown{Thread: t.ID, Round: round}) // A home that cannot be written takes no reply either.
	}
	return err
}

func writeSession(s *page.Page, label string, place state.Whereabouts) {
	ref := s.Snap.Ref
	ref.Label = cmp.Or(label, ref.Label)
	in := state.InboxOf(s.Snap)
	h := headingOf(s.Palette, in, present.StatusOf(in), ref, place)
	s.Add("", drawHeading(s.Palette, h, s.Width, true)...)
	s.Body(" ", s.Snap.Summary, state.Markdown)
	if len(s.Snap.Threads) == 0 {
		s.Words(" ", "No threads yet. `yourcall setup` connects an agent, and `yourcall demo` shows the loop.", s.Dim)
	}
	list.Print(s)
	s.Notes()
}
