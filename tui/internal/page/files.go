package page

import (
	"fmt"
	"slices"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/body"
	"github.com/yourcall-mcp/yourcall/state/lists"
	"github.com/yourcall-mcp/yourcall/state/present"
	"github.com/yourcall-mcp/yourcall/state/text"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
)

// mostEntries is how many files the list at the top of a diff names. The tree has them all.
const mostEntries = 15

// files adds a diff: the list of its files, and then each of them with its comments.
func (s *Page) files(t *state.Thread, in string, files []*Listing) {
	if s.Ahead {
		return
	}
	comments := map[string][]*state.Placed{}
	var paths []string
	for _, p := range s.Comments.In[in] {
		if comments[p.Now.Path] == nil {
			paths = append(paths, p.Now.Path)
		}
		comments[p.Now.Path] = append(comments[p.Now.Path], p)
	}
	if in == state.InReview {
		s.fileList(files)
		s.leftOut(t)
	}
	src, headed := s.Source(in), false
	pictures := s.filePictures(t, in, files)
	for _, l := range files {
		if l.waits {
			return
		}
		if !headed && src.Unmentioned(l.File) {
			headed = true
			s.Gap()
			s.Add("", s.Rule(min(s.Width, Readable), s.Warn(s.Bold(present.Unmentioned)), ""))
		}
		s.file(l, pictures[l.Path], comments[l.Path])
		delete(comments, l.Path)
	}
	// No comment is lost with its file, whether that has left the diff or has not changed since the last round.
	for _, path := range paths {
		if len(comments[path]) == 0 {
			continue
		}
		why := "no longer in the diff"
		if src.File(path) != nil {
			why = "not changed"
		} else if comments[path][0].IsSignpost() {
			why = "not in the diff"
		}
		s.Gap()
		s.Add("", s.titleRow("· ", look.Clean(path), s.Dim(why)))
		s.weave("", new(block), comments[path])
	}
}

// treeFrom is the width from which the tree of a diff's files stands beside it.
const treeFrom = 118

// divide leaves room for the tree, and decides how diffs stand in the rest. It must come before anything is drawn.
func (s *Page) divide() {
	if src := s.Source(state.InReview); s.TakesTree && s.Width >= treeFrom && src != nil && src.Diff != nil && len(src.Diff.Files) > 1 {
		s.TreeWidth = look.Clamp(s.Width/5, 32, 48)
		s.Width -= s.TreeWidth
	}
	s.SideBySide = s.wantsSides()
}

func (s *Page) IsRead(l *Listing) bool { return l.Mark != "" && s.HasRead(l.Mark) }

// isFolded reports whether only a file's title shows. What is printed has nobody to unfold it.
func (s *Page) isFolded(l *Listing, read bool) bool {
	if o := s.Openings[l.ID()]; o.Folded != nil {
		return *o.Folded
	}
	return s.Openings != nil && (l.generated || read)
}

// numbered gives the files of a diff their numbers. Words that no file follows, such as a mail's signature, are no file.
func numbered(files []*Listing) []*Listing {
	for i, l := range lists.Where(files, func(l *Listing) bool { return l.Path != "" }) {
		l.Number = i + 1
	}
	return files
}

func (s *Page) fileList(files []*Listing) {
	s.Files = files
	if unnamed := func(l *Listing) bool { return l.Number == 0 }; slices.ContainsFunc(files, unnamed) {
		s.Files = slices.DeleteFunc(slices.Clone(files), unnamed)
	}
	files = s.Files
	if len(files) < 2 || s.TreeWidth > 0 {
		return
	}
	var added, removed, column int
	for _, l := range files {
		added, removed = added+l.File.Added, removed+l.File.Removed
	}
	s.Add("", look.Cut(look.Join("  ", s.Bold(text.Count(len(files), "file")), Counts(s.Palette, added, removed)), s.Width))
	listed := files
	if s.cache != nil && len(files) > mostEntries+1 {
		listed = files[:mostEntries]
	}
	for _, l := range listed {
		column = max(column, look.Width(l.name))
	}
	for _, l := range listed {
		mark, name := "  ", look.CutStart(l.name, max(s.Width/2, s.Width-4-look.Width(l.Counts)))
		if s.IsRead(l) {
			mark, name = s.Good("✓ "), s.Dim(name)
		}
		gap := look.Spaces(min(column, s.Width-20) - look.Width(name))
		s.Add("", look.Cut(mark+name+gap+"  "+l.Counts, s.Width))
		s.mark(&Part{Address: Address{Kind: OnEntry, In: l.In, Path: l.Path}, File: l}, len(s.Lines)-1)
	}
	if rest := len(files) - len(listed); rest > 0 {
		s.Add("  ", s.Dim(fmt.Sprintf("and %d more", rest)))
	}
}

func (s *Page) titleRow(lead, name, facts string) string {
	name = look.CutStart(name, max(s.Width/2, s.Width-4-look.Width(facts)))
	return look.Cut(s.Accent(lead+s.Bold(name))+"  "+facts, s.Width)
}

// fileTitle is a file's title as it was last drawn. Styling hundreds of them would slow every key.
type fileTitle struct {
	row          string
	Read, Folded bool
	Unit         *Part
}

func (s *Page) file(l *Listing, picture string, comments []*state.Placed) {
	for _, note := range l.File.Notes {
		s.Words("", note.Text, look.Plain)
	}
	read := s.IsRead(l)
	folded := s.isFolded(l, read)
	if read {
		s.FilesRead++
	}
	if l.name != "" && l.Path != "" {
		if l.Title.Unit == nil || l.Title.Read != read || l.Title.Folded != folded {
			l.Title = fileTitle{s.fileTitle(l, read, folded), read, folded, &Part{
				Address: Address{Kind: OnFile, In: l.In, Path: l.Path}, Label: l.name, Text: l.name, File: l, ShowsPicture: l.IsPicture,
			}}
		}
		// Folded files stand together.
		if n := len(s.Stops); !folded || n == 0 || s.Stops[n-1].Kind != OnFile || s.Stops[n-1].Last != len(s.Lines)-1 {
			s.Gap()
		}
		s.Add("", l.Title.row)
		s.mark(l.Title.Unit, len(s.Lines)-1)
	}
	if !folded {
		s.pictureRow("  ", picture)
		s.listing(l, comments)
	} else if len(comments) > 0 {
		s.weave("", new(block), comments)
	}
}

func (s *Page) fileTitle(l *Listing, read, folded bool) string {
	lead, facts := "▾ ", l.Counts
	if folded {
		lead = "▸ "
	}
	if read {
		facts = look.Join("  ", facts, s.Good("✓ read"))
	} else if folded && l.generated {
		facts = look.Join("  ", facts, s.Dim("generated"))
	}
	return s.titleRow(lead, l.name, facts)
}

// listing adds a file's lines, among them all that have a comment which is still open.
func (s *Page) listing(l *Listing, comments []*state.Placed) {
	if s.Ahead {
		return
	}
	o := s.Openings[l.ID()]
	b := l.layOut(o)
	for _, p := range comments {
		lines := keptLines{p.Now.Old, body.Span{First: p.Now.From, Last: p.Now.To}}
		if p.Gone() {
			lines.Span = body.Line(p.Under)
		}
		_, first := b.rowAfter(lines.old, lines.First)
		_, last := b.rowAfter(lines.old, lines.Last)
		otherNumbers := lines.old && l.Earlier != nil
		if !p.Accepted && lines.First > 0 && (!first || !last) && !otherNumbers && !slices.Contains(o.kept, lines) {
			o.kept = append(slices.Clip(o.kept), lines)
		}
	}
	b = l.layOut(o)
	if s.Openings != nil && len(o.kept) > 0 {
		s.Openings[l.ID()] = o
	}
	if s.cache == nil {
		for _, part := range b.uncoloured(0, look.Far) {
			part.take(part.draw())
		}
	}
	s.weave("", b, comments)
}
