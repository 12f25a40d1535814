package page

import (
	"fmt"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/text"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
)

const (
	// mostSubjects is how many commits a folded list names.
	mostSubjects = 5
	// shortMessages is the most lines of messages that show unasked, so that they do not bury the diff.
	shortMessages = 12
)

// ShowsAllCommits reports whether every commit of a review shows, with its whole message.
func (s *Page) ShowsAllCommits(r state.Review) bool {
	if s.AllCommits != nil {
		return *s.AllCommits
	}
	lines := 0
	for _, c := range r.Commits {
		lines++
		if c.Body != "" {
			lines += 1 + strings.Count(c.Body, "\n") + len(c.Body)/Readable
		}
	}
	return lines <= shortMessages || s.cache == nil || !r.OpensCommits()
}

// commits adds those of a branch or a range, or the message of the one that is reviewed.
func (s *Page) commits(r state.Review) {
	if len(r.Commits) == 0 || s.Ahead {
		return
	}
	all := s.ShowsAllCommits(r)
	key := cacheKey{kind: "commits", text: r.Commits[len(r.Commits)-1].Hash, width: s.Width, theme: s.Theme}
	key.detail = fmt.Sprint(len(r.Commits), r.EarlierCommits, r.OpensCommits(), all)
	list := commitList{Palette: s.Palette, width: min(s.Width, Readable), whole: all}
	b, _ := fetch(s, key, atOnce, func() (*block, int) {
		list.draw(r)
		return &list.block, list.size()
	})
	s.copyRows("", b, 0, len(b.Lines))
	s.Gap()
}

// commitList draws commits by their subjects or, if whole is set, with their messages.
type commitList struct {
	look.Palette
	block
	width int
	whole bool
}

func (d *commitList) add(rows ...string) {
	for _, row := range rows {
		d.Lines = append(d.Lines, Line{text: row})
	}
}

func (d *commitList) draw(r state.Review) {
	if !r.OpensCommits() {
		d.commit("", r.Commits[0])
		return
	}
	lead, shown := "▾ ", r.Commits
	if !d.whole {
		lead, shown = "▸ ", shown[max(0, len(shown)-mostSubjects):]
	}
	total := len(r.Commits) + r.EarlierCommits
	heading := d.Bold(lead + text.Count(total, "commit"))
	if len(shown) < total {
		heading += d.Dim(fmt.Sprint("  the latest ", len(shown)))
	}
	d.add(look.Cut(heading, d.width))
	d.mark(&Part{Address: Address{Kind: OnCommits, In: state.InReview}}, 0)
	for _, c := range shown {
		first := len(d.Lines)
		u := &Part{Address: Address{Kind: OnCommit, In: state.InReview, name: c.Hash}, Commit: c.Hash, Text: c.Short() + " " + c.Subject}
		if d.whole {
			u.Text += "\n" + c.Body
		}
		d.commit("  ", c)
		d.mark(u, first)
	}
}

func (d *commitList) commit(indent string, c state.Commit) {
	lead := indent + d.Accent(look.Clean(c.Short())) + " "
	if !d.whole {
		d.add(look.Cut(lead+look.Clean(c.Subject), d.width))
		return
	}
	rows := look.Hang(lead, c.Subject, d.width, look.Plain)
	if signed := rows[len(rows)-1] + "  " + d.Dim(look.Clean(c.Author)); look.Width(signed) <= d.width {
		rows[len(rows)-1] = signed
	}
	d.add(rows...)
	d.add(look.Indent(indent+"  ", look.Wrap(c.Body, d.width-len(indent)-2, d.Dim))...)
}
