package state

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/yourcall-mcp/yourcall/state/body"
	"github.com/yourcall-mcp/yourcall/state/diff"
	"github.com/yourcall-mcp/yourcall/state/lists"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// Pointer is a place in a thread as a person types it.
type Pointer struct {
	// Lines is 41, 41-43, or either after a colon and a file's path or the name of a [Source]. A path alone is the whole file.
	// Old lines may follow new ones, as a notice writes them: 41-43 and 40-41 (old). A sent comment's id means a reply there.
	Lines string
	// Old takes the numbers from a diff's old side.
	Old bool
	// Words, if set, narrow the lines to a phrase. Without lines, all of the text is searched.
	Words string
	// Option, if set, is the option whose lines are meant.
	Option OptionID
}

var (
	pointerForm = sync.OnceValue(func() *regexp.Regexp {
		const lines = `\s*L?(\d+)(?:\s*[-–]\s*L?(\d+))?`
		return regexp.MustCompile(`^(?:(?s)(.*):)?` + lines + `(?: and` + lines + ` \(old\))?$`)
	})
	sentID    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[Cc]\d+$`) })
	likeLines = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(^|:)[-–\d\s,]*$`) })
)

// parse returns the name of the text or the file, and the lines on each side.
func (at Pointer) parse() (name string, sel Selection, err error) {
	typed := strings.TrimSpace(at.Lines)
	match := pointerForm().FindStringSubmatch(typed)
	if match == nil && (!likeLines().MatchString(typed) || typed == "" && at.Words != "") {
		return typed, sel, nil
	}
	if match == nil || number(match[2]) == 0 || match[3] != "" && number(match[3]) < number(match[2]) {
		return "", sel, invalid("%q is not a line or a range. Give 41, 41-43, PATH:41-43 or a file's PATH. Lines are counted from 1.", clip(at.Lines))
	}
	span := func(first, last string) body.Span {
		return body.Span{First: number(first), Last: max(number(first), number(last))}
	}
	if sel.New, sel.Old = span(match[2], match[3]), span(match[4], match[5]); at.Old {
		sel.New, sel.Old = body.Span{}, sel.New
	}
	return match[1], sel, nil
}

// PointerKey returns the key of a comment of that kind on the lines as they are now; see [Comment.Key].
func (ts *Texts) PointerKey(project string, t *Thread, at Pointer, kind CommentKind) (string, error) {
	if id := strings.TrimSpace(at.Lines); sentID().MatchString(id) && kind == Remark && at.Words == "" && t.LastComment > 0 {
		return ReplyKey(commentID(CommentID(id).number()), false), nil
	}
	name, sel, err := at.parse()
	if err != nil {
		return "", err
	}
	src, path, err := ts.pointedAt(project, t, at.Option, name)
	switch {
	case err != nil:
		return "", err
	case (at.Old || sel.Old.First > 0) && src.Diff == nil:
		return "", invalid("Only a diff has old lines, and those of %s are in none.", t.ID)
	case at.Words != "" && (kind == Reversal || blank(at.Words)):
		return "", invalid("A phrase needs some words, and only whole lines can be reverted.")
	}
	if all := src.side(path, at.Old); at.Words != "" && sel.New.First+sel.Old.First == 0 {
		if sel.New = all.linesOf(body.Span{First: min(1, len(all.rows)), Last: len(all.rows)}); at.Old {
			sel.New, sel.Old = body.Span{}, sel.New
		} else if sel.New.First == 0 {
			return "", notFound("%s has no lines to find those words in.", clip(path))
		}
	}
	for old, lines := range map[bool]body.Span{false: sel.New, true: sel.Old} {
		if place := src.place(path, old, lines); lines.First > 0 {
			path = src.entryOf(place)
			if err := src.check(t, path, place); err != nil {
				return "", err
			}
		}
	}
	sel.File, sel.Words = src.File(path), at.Words
	c, err := src.Select(kind, sel)
	return c.Key(), err
}

// check says which lines there are, if a place's are not among them.
func (src *Source) check(t *Thread, path string, place Place) error {
	side := src.side(path, place.Old)
	if _, ok := side.rowsOf(place); ok {
		return nil
	}
	name, last := "The text of "+string(t.ID), len(side.rows)
	if place.Path != "" {
		name = clip(path)
	}
	if src.Diff == nil {
		return notFound("%s has no line %d: it has %s.", name, max(place.From, min(place.To, last+1)), text.Count(last, "line"))
	}
	which := map[bool]string{false: "new", true: "old"}[place.Old]
	if has := side.linesOf(body.Span{First: min(1, last), Last: last}); has.First > 0 {
		return notFound("The diff has no line %s of the %s %s: it goes from line %d to %d.", place.Lines(), which, name, has.First, has.Last)
	}
	return notFound("The diff has no lines of the %s %s.", which, name)
}

// pointedAt returns the text that a name means and, for a diff, the file.
func (ts *Texts) pointedAt(project string, t *Thread, option OptionID, name string) (*Source, string, error) {
	names := t.Sources()
	if option != "" {
		i := slices.IndexFunc(t.Options, func(o Option) bool { return o.ID == option })
		if i < 0 {
			return nil, "", t.unknownOption(string(option))
		}
		names = slices.DeleteFunc([]string{InOption(i + 1), InOptionText(i + 1)}, func(name string) bool { return !slices.Contains(names, name) })
	} else if i := slices.Index(names, InReview); i > 0 && !t.OfTurns() {
		names[0], names[i] = names[i], names[0]
	}
	if len(names) == 0 {
		return nil, "", notFound("There are no lines to comment on in %s. Reply instead.", t.ID)
	}
	if name == "" {
		names = names[:1]
	}
	var paths []string
	var alike []*Source
	var alikePaths []string
	for _, in := range names {
		src := ts.Source(project, t, in)
		if src.Missing() && src.Note != "" && (name == "" || name == in) {
			return nil, "", notFound("%s", src.Note)
		}
		files := src.paths()
		for _, path := range files {
			if path == inProject(project, strings.TrimPrefix(name, "./")) && name != "" {
				return src, path, nil
			}
			if name == "" || name == in || strings.HasSuffix(path, "/"+name) {
				alike, alikePaths = append(alike, src), append(alikePaths, path)
			}
		}
		paths = append(paths, files...)
	}
	if len(alike) == 1 {
		return alike[0], alikePaths[0], nil
	}
	paths = slices.DeleteFunc(paths, func(path string) bool { return path == "" })
	if len(alike) > 1 {
		return nil, "", invalid("Say which file of %s is meant, as in %s:41. It could be: %s.", t.ID, alikePaths[0], someOf(alikePaths))
	}
	return nil, "", notFound("%s has no file %q. It has: %s.", t.ID, clip(name), someOf(append(paths, names...)))
}

// paths returns the files of a diff, or else the one path of the text, which may be "".
func (src *Source) paths() []string {
	if src.Diff == nil {
		return []string{src.Path}
	}
	return mapped(lists.Where(src.Diff.Files, func(f *diff.File) bool { return f.Path() != "" }), (*diff.File).ID)
}
