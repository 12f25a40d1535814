package state

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/body"
	"github.com/yourcall-mcp/yourcall/state/diff"
	"github.com/yourcall-mcp/yourcall/state/lists"
	"github.com/yourcall-mcp/yourcall/state/repo"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// A walkthrough is the agent's own way through what it has put up for review. Its steps stand at their lines
// and are followed into later rounds as comments are, until the agent gives another.

// longestWalk is the most that a walkthrough has.
const longestWalk = 200

// Step is one stop of a walkthrough.
type Step struct {
	Text string `json:"text"`
	// Place is a whole file if the review lacks the lines that the agent gave, or the file itself.
	Place Place `json:"place"`

	unknown
}

// mark tells the step from those of any other walkthrough.
func (s Step) mark() string { return fingerprint(s.Text, s.Place.String()) }

// GivenStep is a step as an agent gives it. Location is a file, with or without lines.
type GivenStep struct{ Location, Text string }

// Steps returns the walkthrough of the latest round, which is the last that was given.
func (t *Thread) Steps() []Step {
	for _, r := range slices.Backward(t.Review.Rounds) {
		if r.Steps != nil {
			return r.Steps
		}
	}
	return nil
}

// WalkMark differs between two walkthroughs, for a view that keeps what it has drawn.
func (t *Thread) WalkMark() string { return strings.Join(mapped(t.Steps(), Step.mark), "") }

// stepText returns the words of the step with that mark in any round, or "".
func (t *Thread) stepText(mark string) string {
	for _, r := range t.Review.Rounds {
		if s := firstWhere(r.Steps, func(s Step) bool { return s.mark() == mark }); s != nil {
			return s.Text
		}
	}
	return ""
}

// walk gives t's latest round the steps, unless they are nil. It reports whether they are new, and tells the agent what they miss.
func (c *changing) walk(t *Thread, given []GivenStep, read *fromDisk) (bool, error) {
	switch {
	case given == nil, len(given) == 0 && len(t.Steps()) == 0:
		return false, nil
	case !t.Reviews() || t.OfTurns():
		return false, invalid("A walkthrough goes through a review. Post it with a diff, such as uncommitted, branch or turn, or with a file.")
	case len(given) > longestWalk:
		return false, tooLarge("A walkthrough has at most %d steps.", longestWalk)
	}
	src := c.store.Texts.roundSource(t, t.Round())
	steps, misses := make([]Step, len(given)), []string{}
	for i, g := range given {
		var in input
		location, words := in.line("A step's location", g.Location), TrimText(in.text("A step's text", g.Text))
		if location == "" || words == "" {
			in.fail(invalid("Step %d of the walkthrough needs a location, such as api/orders.go:12-20 or a whole file, and a text.", i+1))
		}
		if in.err != nil {
			return false, in.err
		}
		place, miss := src.stepPlace(repo.ParseLocation(location), cmp.Or(t.Review.Root, c.Project), read.dir)
		if miss != "" {
			misses = append(misses, fmt.Sprintf("step %d, %s (%s)", i+1, clip(location), miss))
		}
		steps[i] = Step{Text: words, Place: place}
	}
	if slices.EqualFunc(steps, t.Steps(), func(a, b Step) bool { return a.Text == b.Text && a.Place == b.Place }) {
		return false, nil
	}
	t.Review.Rounds = slices.Clone(t.Review.Rounds)
	t.Review.Rounds[len(t.Review.Rounds)-1].Steps = steps
	read.warnings = slices.Concat(read.warnings, c.store.Texts.walkWarnings(t, src, misses))
	return true, nil
}

func (ts *Texts) walkWarnings(t *Thread, src *Source, misses []string) (warnings []string) {
	const mostNamed = 30
	if len(misses) > 0 {
		what := map[bool]string{true: "diff", false: "document"}[src.Diff != nil]
		warnings = append(warnings, "Not in the "+what+", though the user still sees the words: "+text.Few(misses, mostNamed, "other step")+".")
	}
	if src = ts.inReadingOrder(t, src); src.Diff != nil {
		if rest := lists.Where(src.Diff.Files, src.Unmentioned); len(rest) > 0 {
			warnings = append(warnings, "No step mentions these, so they come last, under a heading that says so: "+fewFiles(mapped(rest, (*diff.File).Path), mostNamed)+".")
		}
	}
	return warnings
}

// stepPlace returns where a step stands, and why that is not quite where the agent said, or "".
// The paths of a diff are from root, and the agent works in dir.
func (src *Source) stepPlace(at repo.Location, root, dir string) (p Place, miss string) {
	if line := number(at.Path); line > 0 && src.Diff == nil {
		at = repo.Location{Path: src.Path, Ranges: [][2]int{{line, line}}}
	}
	path, found := src.pathMeant(at.Path, root, dir)
	whole := src.place(path, false, body.Span{})
	if whole.Whole = true; !found {
		return whole, "another file"
	}
	if len(at.Ranges) == 0 {
		return whole, ""
	}
	f := src.File(path)
	old := f != nil && f.Status == diff.Deleted
	side := src.side(path, old)
	all := side.linesOf(body.Span{First: min(1, len(side.rows)), Last: len(side.rows)})
	p = src.place(path, old, body.Span{First: at.Ranges[0][0], Last: min(at.Ranges[0][1], all.Last)})
	rows, has := side.rowsOf(p)
	if !has {
		return whole, "no such lines"
	}
	p.Quote = CutQuote(side.text(rows), mostNamed, maxQuote)
	if f != nil && !old && !nearAChange(f, p) {
		miss = "these lines have not changed"
	}
	return p, miss
}

func nearAChange(f *diff.File, p Place) bool {
	return slices.ContainsFunc(f.Narrow(UsualContext, nil), func(h *diff.Hunk) bool {
		return slices.ContainsFunc(h.Lines, func(l diff.Line) bool { return p.From <= l.New && l.New <= p.To })
	})
}

// pathMeant returns the id of the review's file that an agent's path means, or else that path.
func (src *Source) pathMeant(path, root, dir string) (id string, found bool) {
	spellings := []string{filepath.Clean(path), inProject(root, repo.Spelling(repo.PathFrom(cmp.Or(dir, root), path)))}
	if dir != "" && dir != root {
		slices.Reverse(spellings)
	}
	if src.Diff == nil {
		return src.Path, src.Path == "" || slices.Contains(spellings, src.Path) || strings.HasSuffix(src.Path, "/"+path)
	}
	for _, is := range []func(f *diff.File) bool{
		func(f *diff.File) bool { return f.Path() == text.EscapePath(spellings[0]) },
		func(f *diff.File) bool { return f.Path() == text.EscapePath(spellings[1]) },
		func(f *diff.File) bool { return slices.Contains(spellings, f.OldPath) },
		func(f *diff.File) bool { return strings.HasSuffix(f.Path(), "/"+filepath.Clean(path)) },
	} {
		if files := lists.Where(src.Diff.Files, is); len(files) == 1 {
			return files[0].ID(), true
		}
	}
	return spellings[0], false
}

// inReadingOrder returns a round's diff with its files in the order of t's steps, and then those that no step mentions.
func (ts *Texts) inReadingOrder(t *Thread, src *Source) *Source {
	if len(t.Steps()) == 0 || src.Diff == nil {
		return src
	}
	ordered := *src
	ordered.ranks = map[string]int{}
	for _, s := range t.Steps() {
		id := s.Place.Path
		if f := src.File(id); s.Place.Snapshot != src.Snapshot && (f == nil || f.NewPath == "") { // It may have been renamed.
			id = ts.placeStep(t, s, src).Now.Path
		}
		if ordered.ranks[id] == 0 {
			ordered.ranks[id] = len(ordered.ranks) + 1
		}
	}
	ordered.Diff = &diff.Diff{Files: ordered.sorted(src.Diff.Files)}
	return &ordered
}

// sorted returns some of a diff's files in its order of reading.
func (src *Source) sorted(files []*diff.File) []*diff.File {
	if src.ranks == nil {
		return files
	}
	mentioned := lists.Where(files, func(f *diff.File) bool { return src.ranks[f.ID()] > 0 })
	slices.SortStableFunc(mentioned, func(a, b *diff.File) int { return src.ranks[a.ID()] - src.ranks[b.ID()] })
	return append(mentioned, lists.Where(files, func(f *diff.File) bool { return src.ranks[f.ID()] == 0 })...)
}

// Walked reports whether the diff's files are in the order of a walkthrough.
func (src *Source) Walked() bool { return src.ranks != nil }

// Unmentioned reports whether the diff has a walkthrough, and that says nothing of the file.
func (src *Source) Unmentioned(f *diff.File) bool {
	return src.Walked() && f.Path() != "" && src.ranks[f.ID()] == 0
}
