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

// Pointer is lines of a thread as a person types them.
type Pointer struct {
	// Lines is 41, 41-43, or either after a colon and a file's path or the name of a [Source].
	Lines string
	// Old takes the numbers from a diff's old side.
	Old bool
	// Option, if set, is the option whose lines are meant.
	Option OptionID
}

var pointerForm = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:(?s)(.*):)?\s*L?(\d+)(?:\s*[-–]\s*L?(\d+))?$`) })

// PointerKey returns the key of a comment of that kind on the lines as they are now; see [Comment.Key].
func (ts *Texts) PointerKey(project string, t *Thread, at Pointer, kind CommentKind) (string, error) {
	match := pointerForm().FindStringSubmatch(strings.TrimSpace(at.Lines))
	if match == nil || number(match[2]) == 0 || match[3] != "" && number(match[3]) < number(match[2]) {
		return "", invalid("%q is not a line or a range. Give 41, 41-43 or PATH:41-43, counted from 1.", clip(at.Lines))
	}
	lines := body.Span{First: number(match[2]), Last: max(number(match[2]), number(match[3]))}
	src, path, err := ts.pointedAt(project, t, at.Option, match[1])
	switch {
	case err != nil:
		return "", err
	case at.Old && src.Diff == nil:
		return "", invalid("Only a diff has old lines, and those of %s are in none.", t.ID)
	}
	place := src.place(path, at.Old, lines)
	place.Path = src.entryOf(place)
	side := src.side(place.Path, at.Old)
	if _, ok := side.rowsOf(place); ok {
		return Comment{Kind: kind, Place: place}.Key(), nil
	}
	name, last := "The text of "+string(t.ID), len(side.rows)
	if place.Path != "" {
		name = clip(place.Path)
	}
	if src.Diff == nil {
		return "", notFound("%s has no line %d: it has %s.", name, max(lines.First, min(lines.Last, last+1)), text.Count(last, "line"))
	}
	which := map[bool]string{false: "new", true: "old"}[at.Old]
	if has := side.linesOf(body.Span{First: min(1, last), Last: last}); has.First > 0 {
		return "", notFound("The diff has no line %s of the %s %s: it goes from line %d to %d.", place.Lines(), which, name, has.First, has.Last)
	}
	return "", notFound("The diff has no lines of the %s %s.", which, name)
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
