package state

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/body"
	"github.com/yourcall-mcp/yourcall/state/lists"
	"github.com/yourcall-mcp/yourcall/state/repo"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// roots are where the paths of an agent in that project may lead.
func (ts *Texts) roots(project string) repo.Roots {
	return repo.Roots{Project: project, Also: []string{ts.home.Plans()}}
}

// inProject writes a path as it is stored and shown: from the project if it lies there.
func inProject(project, path string) string {
	if rel, err := filepath.Rel(repo.Spelling(project), path); err == nil && filepath.IsLocal(rel) {
		return rel
	}
	return path
}

func fromProject(project, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(project, path)
}

// readLocation reads the file at path. Of one that is too large or is not UTF-8
// it reads only the lines around the ranges, and leaves the others empty.
func readLocation(roots repo.Roots, path string, ranges [][2]int) (Source, error) {
	found, err := roots.Find(path)
	if err != nil {
		return Source{In: InLocation}, err
	}
	file := Source{In: InLocation, Path: inProject(roots.Project, found)}
	if file.Text, err = repo.ReadDocument(found); err == nil {
		return file, nil
	}
	first, last := 1, 1
	if len(ranges) > 0 {
		first, last = ranges[0][0], ranges[len(ranges)-1][1]
	}
	e, err := repo.ReadExcerpt(found, first, last)
	if err != nil {
		return file, err
	}
	file.Text, file.Note = strings.Repeat("\n", e.First-1)+strings.Join(e.Lines, "\n")+"\n", e.Warning
	return file, nil
}

// places returns those ranges of a location's file. A range may run past its end, but not start there.
func (src *Source) places(ranges [][2]int) ([]Place, error) {
	lines, snapshot := splitLines(src.Text), snapshotOf(src.Text)
	places := []Place{{In: InLocation, Path: src.Path}}
	for i, r := range ranges[:min(len(ranges), maxList)] {
		if r[0] > len(lines) {
			return nil, notFound("%s has no line %d: it has %s.", clip(src.Path), r[0], text.Count(len(lines), "line"))
		}
		last := min(r[1], len(lines))
		quote := CutQuote(strings.Join(lines[r[0]-1:last], "\n"), mostNamed, maxQuote)
		places = append(places[:i], Place{In: InLocation, Path: src.Path, From: r[0], To: last, Quote: quote, Snapshot: snapshot})
	}
	return places, nil
}

// locationSource shows the posted lines where they are now or, if they have changed, as they were posted.
func (ts *Texts) locationSource(project string, t *Thread) *Source {
	given := repo.ParseLocation(t.Location)
	posted := t.PostedLines
	if len(posted) > 0 {
		given.Path = fromProject(project, posted[0].Path)
	}
	file, err := readLocation(ts.roots(project), given.Path, given.Ranges)
	now := ts.newSource(file)
	if len(posted) == 0 && err == nil {
		// Nothing is known of the lines but their numbers, as for a file that was made after the post.
		posted, err = file.places(given.Ranges)
	}
	if len(posted) == 0 || err != nil && posted[0].From == 0 {
		// What follows the cause tells an agent what to give instead, and this note is for the person.
		cause, _, _ := strings.Cut(err.Error(), ". Give ")
		return ts.missing(InLocation, strings.TrimSuffix(cause, ".")+".")
	}
	for _, p := range lists.Where(posted, func(p Place) bool { return p.From > 0 }) {
		found := ts.follow(p, now)
		if found.Changed {
			return ts.asPosted(posted, now, err)
		}
		now.Named = append(now.Named, found.At)
	}
	return now
}

func (ts *Texts) asPosted(posted []Place, now *Source, unreadable error) *Source {
	src := Source{In: InLocation, Path: posted[0].Path, Note: "These lines have changed since. They are shown as they were posted."}
	if errors.Is(unreadable, ErrNotFound) && now.Path == "" {
		src.Note = "The file is gone. These lines are shown as they were posted."
	}
	var ok bool
	if src.Text, ok = ts.snapshot(posted[0].Snapshot); !ok {
		src.Text = quotesInPlace(posted...)
	}
	src.Named = mapped(posted, func(p Place) body.Span { return body.Span{First: p.From, Last: p.To} })
	old := ts.newSource(src)
	old.live = now
	return old
}

// quotesInPlace stands in for a snapshot that is gone: each quote at its lines, and nothing between them.
func quotesInPlace(places ...Place) string {
	const farthest = 1 << 22 // A number from an imported file must not cost gigabytes.
	var lines []string
	for _, p := range places {
		lines = append(lines, make([]string, max(0, min(p.From, farthest)-1-len(lines)))...)
		lines = append(lines, strings.Split(p.Quote, "\n")...)
	}
	return strings.Join(lines, "\n") + "\n"
}

// mostNamed is how many lines of a location are shown.
const mostNamed = 200

// Excerpt returns the stretches of a location's file to show: the named lines with
// a few around them, and those of more, such as the lines that have comments.
func (src *Source) Excerpt(more ...body.Span) []body.Span {
	const around = 3
	total, room := len(src.side("", false).rows), mostNamed
	wanted := slices.Concat(src.Named, more)
	if len(src.Named) == 0 {
		wanted = append(wanted, body.Line(1))
	}
	slices.SortFunc(wanted, func(a, b body.Span) int { return cmp.Compare(a.First, b.First) })
	var shown []body.Span
	for _, w := range wanted {
		first, last := max(1, w.First-around), min(total, w.Last+around)
		if n := len(shown); n > 0 && first <= shown[n-1].Last+2 {
			first, last = shown[n-1].First, max(last, shown[n-1].Last)
			room += shown[n-1].Last - first + 1
			shown = shown[:n-1]
		}
		if last = min(last, first+room-1); first <= last && w.First > 0 {
			shown = append(shown, body.Span{First: first, Last: last})
			room -= last - first + 1
		}
	}
	return shown
}
