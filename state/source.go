package state

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/yourcall-mcp/yourcall/state/body"
	"github.com/yourcall-mcp/yourcall/state/diff"
	"github.com/yourcall-mcp/yourcall/state/lists"
	"github.com/yourcall-mcp/yourcall/state/repo"
	"github.com/yourcall-mcp/yourcall/state/tree"
)

// The names of a thread's texts. Options and messages have theirs from [InOption], [InOptionText] and [InMessage].
const (
	InBody     = "body"
	InReview   = "review"
	InLocation = "location"
	InFix      = "fix"

	inOption     = "option"
	inOptionText = "about"
	inMessage    = "message"
)

// InOption names the body of the nth option, counted from 1.
func InOption(n int) string { return inOption + "-" + strconv.Itoa(n) }

// InOptionText names the nth option's description, followed by a line for each pro and each con.
func InOptionText(n int) string { return inOptionText + "-" + strconv.Itoa(n) }

// InMessage names the nth message, counted from 1, which must be the agent's.
func InMessage(n int) string { return inMessage + "-" + strconv.Itoa(n) }

func splitSourceName(name string) (part string, n int) {
	part, digits, _ := strings.Cut(name, "-")
	return part, number(digits)
}

// Source is one version of a text of a thread whose lines take comments.
type Source struct {
	// In is its name in the thread, and Snapshot the name of this version.
	In, Snapshot string
	// Text is empty for a diff that is made of files.
	Text string
	// Format is set if the text is drawn: Markdown, Mermaid or HTML. Otherwise it is code, or a diff.
	Format Format
	// Path is the file's, for a document or a location.
	Path string
	// Diff is set if the text is one. Its files may have all their lines; [diff.File.Narrow] gives the usual.
	Diff *diff.Diff
	// Pictures are those that the text names, as they were in this version.
	Pictures []Picture
	// Named are the lines that a location names.
	Named []body.Span
	// Note is a sentence to show with the text, or in its place if there is none.
	Note string

	// live is the file as it is now, where this is a location as it was posted.
	live *Source
	// whole is the rows of a text that is no diff.
	whole func() *side
	// files is set for a diff that is made of them. byID has the files of any diff.
	files *tree.State
	byID  map[string]*diff.File
	// ranks is set for a diff with a walkthrough, and counts from 1 the files that it mentions.
	ranks map[string]int
}

// Missing reports whether there is nothing to show but the Note.
func (src *Source) Missing() bool { return src.Text == "" && src.files == nil && !src.IsPicture() }

// Size is about how many bytes the source takes once all of it has been read.
func (src *Source) Size() int {
	size := len(src.Text)
	if src.files != nil {
		for _, f := range src.files.Files {
			size += int(f.New.Size + f.Old.Size)
		}
	}
	return size
}

// Sources names the texts that a thread has, in the order in which they are shown.
func (t *Thread) Sources() []string {
	names := t.writtenSources()
	after := slices.Index(names, InBody) + 1
	if t.Reviews() {
		names = slices.Insert(names, after, InReview)
	}
	if t.Location != "" {
		names = slices.Insert(names, after, InLocation)
	}
	if t.FixName() != "" {
		names = append(names, InFix)
	}
	return names
}

// writtenSources names the texts that are in the thread itself.
func (t *Thread) writtenSources() []string {
	names := []string{InBody}
	for i := range t.Options {
		names = append(names, InOptionText(i+1), InOption(i+1))
	}
	for i := range t.Messages {
		names = append(names, InMessage(i+1))
	}
	return slices.DeleteFunc(names, func(name string) bool { content, _ := t.written(name); return content == "" })
}

func (t *Thread) written(name string) (string, Format) {
	switch part, n := splitSourceName(name); {
	case name == InBody:
		return t.Body, cmp.Or(t.Format, Markdown)
	case part == inMessage && 0 < n && n <= len(t.Messages) && t.Messages[n-1].By == AgentSide:
		return t.Messages[n-1].Text, Markdown
	case n == 0 || n > len(t.Options):
	case part == inOption:
		return t.Options[n-1].Body, cmp.Or(t.Options[n-1].Format, Markdown)
	case part == inOptionText:
		return t.Options[n-1].text(), Markdown
	}
	return "", ""
}

// rewrittenSince returns those of the named texts that were not the same in old, which is nil for a new thread.
func (t *Thread) rewrittenSince(old *Thread, names []string) []string {
	return lists.Where(names, func(name string) bool {
		was, wasFormat := cmp.Or(old, new(Thread)).writtenVersion(name)
		is, format := t.writtenVersion(name)
		return was != is || wasFormat != format
	})
}

func (o *Option) text() string {
	var lines []string
	if o.Description != "" {
		lines = append(lines, strings.TrimRight(o.Description, "\r\n"))
	}
	for _, pro := range o.Pros {
		lines = append(lines, "+ "+pro)
	}
	for _, con := range o.Cons {
		lines = append(lines, "- "+con)
	}
	return strings.Join(lines, "\n")
}

// Source returns one of a thread's texts as it is to be shown now. One that cannot be
// had has no Text, and a Note that says why. A location reads the project, and a fix
// runs git the first time; the other texts cost next to nothing after the first call.
func (ts *Texts) Source(project string, t *Thread, name string) *Source {
	switch {
	case name == InReview && t.Reviews():
		return ts.inReadingOrder(t, ts.roundSource(t, t.Round()))
	case name == InLocation && t.Location != "":
		return ts.locationSource(project, t)
	case name == InFix && t.Commit != "":
		return ts.fixSource(cmp.Or(t.Repository, project), t.Commit)
	case name == InFix && t.Fix.Snapshot != "":
		return ts.storedFix(t)
	}
	content, format := t.writtenVersion(name)
	return ts.newSource(Source{In: name, Text: content, Format: format})
}

func (ts *Texts) roundSource(t *Thread, r Round) *Source {
	src := ts.version(t, InReview, r.Snapshot)
	if src == nil {
		return ts.missing(InReview, fmt.Sprintf("The snapshot %s is gone, so there is nothing to show.", clip(r.Snapshot)))
	}
	if src.Path = t.Review.File; t.Review.IsMarkdown() && !src.IsPicture() {
		src.Format = Markdown
	}
	return src
}

// version returns one version of a thread's text, without its format and its path, or nil if that is not to be had.
func (ts *Texts) version(t *Thread, in, name string) *Source {
	var src *Source
	if t.isDiff(in) {
		src = ts.diffVersion(name)
	} else if content, ok := ts.snapshot(name); ok {
		src = ts.newSource(Source{Snapshot: name, Text: content})
	}
	if src != nil {
		src.In = in
	}
	return src
}

func (ts *Texts) fixSource(dir, commit string) *Source {
	patch, ok := ts.snapshots.Get(dir + "\x00" + commit)
	if !ok {
		var err error
		if patch, err = repo.CommitDiff(dir, commit); err != nil {
			return ts.missing(InFix, err.Error())
		}
		ts.snapshots.Put(dir+"\x00"+commit, patch, len(patch))
	}
	src := ts.patchSource(ts.remember(patch), patch)
	src.In = InFix
	return src
}

func (ts *Texts) missing(name, why string) *Source {
	return ts.newSource(Source{In: name, Note: why})
}

// newSource fills in what follows from a text that is no diff. That is given as its snapshot holds it; see [withPictures].
func (ts *Texts) newSource(src Source) *Source {
	if src.Snapshot == "" {
		src.Snapshot = ts.remember(src.Text)
	}
	src.Text, src.Pictures = cutPictures(src.Text)
	src.whole = ts.sides.Of(src.Snapshot, 2*len(src.Text), func() func() *side {
		return sync.OnceValue(func() *side { return &side{rows: splitLines(src.Text)} })
	})
	return &src
}

// Key returns the key of a comment on some of this version's lines; see [Comment.Key].
// Only a diff needs the path of one of its files, and has an old side.
func (src *Source) Key(kind CommentKind, path string, old bool, lines body.Span) string {
	return Comment{Kind: kind, Place: src.place(path, old, lines)}.Key()
}

func (src *Source) place(path string, old bool, lines body.Span) Place {
	if src.Diff == nil {
		path, old = src.Path, false
	}
	path = strings.ToValidUTF8(path, "\uFFFD")
	return Place{In: src.In, Snapshot: src.Snapshot, Path: path, Old: old, From: lines.First, To: max(lines.First, lines.Last)}
}

// Lines returns the text of some lines, as a suggestion starts with it, or "" if the source lacks them.
func (src *Source) Lines(path string, old bool, lines body.Span) string {
	side := src.side(path, old)
	rows, _ := side.rowsOf(src.place(path, old, lines))
	return side.text(rows)
}

// Has reports whether the source has those lines, and so whether they take a comment.
func (src *Source) Has(path string, old bool, lines body.Span) bool {
	_, ok := src.side(path, old).rowsOf(src.place(path, old, lines))
	return ok
}

// side returns the rows of the text or, in a diff, of one version of one file.
func (src *Source) side(path string, old bool) *side {
	if src.Diff == nil {
		return src.whole()
	}
	return fileSide(src.File(path), old)
}

// prose reports whether wrapping is no part of the text.
func (src *Source) prose() bool {
	return src.Format == Markdown || strings.EqualFold(path.Ext(src.Path), ".txt")
}
