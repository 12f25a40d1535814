package tui

import (
	"fmt"
	"slices"

	"github.com/charmbracelet/x/ansi"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/body"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// mostEntries is how many files the list at the top of a diff names. The outline has them all.
const mostEntries = 15

// files adds a diff: the list of its files, and then each of them with its comments.
func (s *page) files(t *state.Thread, in string, files []*listing) {
	if s.ahead {
		return
	}
	comments := map[string][]*state.Placed{}
	var paths []string
	for _, p := range s.comments.in(in) {
		if comments[p.Now.Path] == nil {
			paths = append(paths, p.Now.Path)
		}
		comments[p.Now.Path] = append(comments[p.Now.Path], p)
	}
	if in == state.InReview {
		s.fileList(t, files)
		s.leftOut(t)
	}
	for _, l := range files {
		if l.waits {
			return
		}
		s.file(t, l, comments[l.path])
		delete(comments, l.path)
	}
	// No comment is lost with its file, whether that has left the diff or has not changed since the last round.
	for _, path := range paths {
		if len(comments[path]) == 0 {
			continue
		}
		why := "no longer in the diff"
		if s.source(in).File(path) != nil {
			why = "not changed"
		}
		s.gap()
		s.add("", s.titleRow("· ", clean(path), s.dim(why)))
		s.weave("", new(block), comments[path])
	}
}

func (s *page) isRead(t *state.Thread, l *listing) bool {
	return l.mark != "" && s.snap.HasRead(t.ID, l.mark)
}

// isFolded reports whether only a file's title shows. What is printed has nobody to unfold it.
func (s *page) isFolded(t *state.Thread, l *listing) bool {
	if o := s.openings[l.id()]; o.folded != nil {
		return *o.folded
	}
	return s.openings != nil && (l.generated || s.isRead(t, l))
}

func (s *page) fileList(t *state.Thread, files []*listing) {
	// Words that no file follows, such as a mail's signature, are no file.
	files = slices.DeleteFunc(slices.Clone(files), func(l *listing) bool { return l.path == "" })
	if len(files) < 2 {
		return
	}
	var added, removed, read, column int
	for _, l := range files {
		added, removed = added+l.file.Added, removed+l.file.Removed
		if s.isRead(t, l) {
			read++
		}
	}
	s.progress = fmt.Sprintf("%d of %d files read", read, len(files))
	s.add("", cut(join("  ", s.bold(text.Count(len(files), "file")), s.good(fmt.Sprint("+", added))+" "+s.bad(fmt.Sprint("−", removed))), s.width))
	listed := files
	if s.docs != nil && len(files) > mostEntries+1 {
		listed = files[:mostEntries]
	}
	for _, l := range listed {
		column = max(column, cellWidth(l.name))
	}
	for _, l := range listed {
		mark, name := "  ", cutStart(l.name, max(s.width/2, s.width-4-cellWidth(l.counts)))
		if s.isRead(t, l) {
			mark, name = s.good("✓ "), s.dim(name)
		}
		gap := spaces(min(column, s.width-20) - cellWidth(name))
		s.add("", cut(mark+name+gap+"  "+l.counts, s.width))
		s.mark(&unit{spot: spot{kind: onEntry, in: l.in, path: l.path}, file: l}, len(s.lines)-1)
	}
	if rest := len(files) - len(listed); rest > 0 {
		s.add("  ", s.dim(fmt.Sprintf("and %d more", rest)))
	}
}

// cutStart shortens a path at its start, since its end says most.
func cutStart(path string, width int) string {
	if over := cellWidth(path) - width; over > 0 {
		return ansi.TruncateLeft(path, over+1, "…")
	}
	return path
}

func (s *page) titleRow(lead, name, facts string) string {
	name = cutStart(name, max(s.width/2, s.width-4-cellWidth(facts)))
	return cut(s.accent(lead+s.bold(name))+"  "+facts, s.width)
}

// fileTitle is a file's title as it was last drawn. Styling hundreds of them would slow every key.
type fileTitle struct {
	row          string
	read, folded bool
	unit         *unit
}

func (s *page) file(t *state.Thread, l *listing, comments []*state.Placed) {
	for _, note := range l.file.Notes {
		s.words("", note.Text, plain)
	}
	read, folded := s.isRead(t, l), s.isFolded(t, l)
	if l.name != "" && l.path != "" {
		if l.title.unit == nil || l.title.read != read || l.title.folded != folded {
			l.title = fileTitle{s.fileTitle(l, read, folded), read, folded, &unit{
				spot: spot{kind: onFile, in: l.in, path: l.path}, label: l.name, text: l.name, file: l,
			}}
		}
		// Folded files stand together.
		if n := len(s.stops); !folded || n == 0 || s.stops[n-1].kind != onFile || s.stops[n-1].last != len(s.lines)-1 {
			s.gap()
		}
		s.add("", l.title.row)
		s.mark(l.title.unit, len(s.lines)-1)
	}
	if folded {
		s.weave("", new(block), comments)
	} else {
		s.listing(l, comments)
	}
}

func (s *page) fileTitle(l *listing, read, folded bool) string {
	lead, facts := "▾ ", l.counts
	if folded {
		lead = "▸ "
	}
	if read {
		facts = join("  ", facts, s.good("✓ read"))
	} else if folded && l.generated {
		facts = join("  ", facts, s.dim("generated"))
	}
	return s.titleRow(lead, l.name, facts)
}

// listing adds a file's lines, among them all that have a comment which is still open.
func (s *page) listing(l *listing, comments []*state.Placed) {
	if s.ahead {
		return
	}
	o := s.openings[l.id()]
	b := l.layOut(o)
	for _, p := range comments {
		lines := keptLines{p.Now.Old, body.Span{First: p.Now.From, Last: p.Now.To}}
		if p.Gone() {
			lines.Span = body.Line(p.Under)
		}
		_, first := b.rowAfter(lines.old, lines.First)
		_, last := b.rowAfter(lines.old, lines.Last)
		otherNumbers := lines.old && l.earlier != nil
		if !p.Accepted && lines.First > 0 && (!first || !last) && !otherNumbers && !slices.Contains(o.kept, lines) {
			o.kept = append(slices.Clip(o.kept), lines)
		}
	}
	if b = l.layOut(o); s.openings != nil && len(o.kept) > 0 {
		s.openings[l.id()] = o
	}
	if s.docs == nil {
		for _, part := range b.uncoloured(0, far) {
			part.colour()
		}
	}
	s.weave("", b, comments)
}
