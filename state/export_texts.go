package state

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/yourcall-mcp/yourcall/state/diff"
	"github.com/yourcall-mcp/yourcall/state/secret"
	"github.com/yourcall-mcp/yourcall/state/tree"
)

// An export leaves the home, and may be committed or posted. So of a diff it takes only the hunks and the
// lines that were commented on, and of a file that looks like a secret nothing. A backup stays, and takes all.

const (
	exportedContext = 3
	keptSecret      = "looks like a secret, so no export has it"
)

// thinner gives an export the texts of its threads.
type thinner struct {
	*Export
	texts *Texts
	// excerpts spares working out again a file that is the same in every round. A secret's is "".
	excerpts map[string]string
}

func (ts *Texts) addThinTexts(e *Export) {
	th := thinner{e, ts, map[string]string{}}
	for _, t := range e.Threads {
		th.thread(t)
	}
}

// editPlaces lets change edit each place of a thread. A location's or a step's comes with an empty comment.
func (t *Thread) editPlaces(change func(p *Place, c *Comment)) {
	t.PostedLines = slices.Clone(t.PostedLines)
	for i := range t.PostedLines {
		change(&t.PostedLines[i], new(Comment))
	}
	t.Review.Rounds = slices.Clone(t.Review.Rounds)
	for i, r := range t.Review.Rounds {
		t.Review.Rounds[i].Steps = slices.Clone(r.Steps)
		for j := range r.Steps {
			change(&t.Review.Rounds[i].Steps[j].Place, new(Comment))
		}
	}
	t.editComments(func(_ Message, c *Comment) { change(&c.Place, c) })
}

// thinText is one version of a text as it is exported.
type thinText struct {
	name string
	// secrets are the files that it lacks.
	secrets []string
}

func (th thinner) thread(t *Thread) {
	commented := map[string][]Place{}
	t.editPlaces(func(p *Place, _ *Comment) { commented[p.Snapshot] = append(commented[p.Snapshot], *p) })
	done := map[string]thinText{}
	thin := func(p Place) thinText {
		if _, known := done[p.In+p.Snapshot]; !known {
			done[p.In+p.Snapshot] = th.text(t, p, commented[p.Snapshot])
		}
		return done[p.In+p.Snapshot]
	}
	if t.Fix.Snapshot != "" {
		text := thin(Place{In: InFix, Snapshot: t.Fix.Snapshot})
		t.Fix.Snapshot = text.name
		t.Fix.LeftOut = slices.Concat(t.Fix.LeftOut, mapped(text.secrets, func(path string) string { return path + ": " + keptSecret }))
	}
	for i := range t.Review.Rounds {
		r := &t.Review.Rounds[i]
		text := thin(Place{In: InReview, Snapshot: r.Snapshot, Path: t.Review.File})
		r.Snapshot = text.name
		for _, path := range text.secrets {
			r.LeftOut = append(slices.Clip(r.LeftOut), path+": "+keptSecret)
		}
	}
	t.editPlaces(func(p *Place, c *Comment) {
		var text thinText
		if p.Snapshot != "" {
			text = thin(*p)
		}
		if p.Path != "" && (slices.Contains(text.secrets, p.Path) || secret.Is(p.Path, p.Excerpt())) {
			p.Quote, p.Words, p.Patch = "", "", ""
			if c.Kind == Suggestion { // It starts as a copy of the lines.
				c.Text = "(The file " + keptSecret + ".)"
			}
		}
		p.Snapshot, p.Content = text.name, ""
	})
}

// text adds the version that a place is in.
func (th thinner) text(t *Thread, in Place, commented []Place) thinText {
	if t.isDiff(in.In) {
		return th.diff(t, in, commented)
	}
	text := thinText{name: in.Snapshot}
	content, stored := th.texts.snapshot(in.Snapshot)
	switch {
	case in.Path != "" && secret.Is(in.Path, content):
		text.secrets = []string{in.Path}
	case stored && in.In != InLocation: // That is a whole source file of which a few lines were shown, so only its quote goes.
		th.Snapshots[in.Snapshot] = content
	}
	return text
}

func (th thinner) diff(t *Thread, in Place, commented []Place) thinText {
	src := th.texts.version(t, in.In, in.Snapshot)
	if src == nil {
		return thinText{name: in.Snapshot}
	}
	places := map[*diff.File][]Place{}
	files := slices.Clone(src.Diff.Files)
	for _, p := range commented {
		f := src.File(src.entryOf(p))
		if f != nil && !slices.Contains(files, f) {
			files = append(files, f)
		}
		places[f] = append(places[f], p)
	}
	var text thinText
	var patch strings.Builder
	for _, f := range files {
		key := fmt.Sprint(FileMark(f), places[f])
		excerpt, known := th.excerpts[key]
		if !known || src.files == nil {
			excerpt = excerptOf(f, places[f])
			th.excerpts[key] = excerpt
		}
		if excerpt == "" {
			text.secrets = append(text.secrets, f.ID())
		}
		patch.WriteString(excerpt)
	}
	shared := slices.DeleteFunc(files, func(f *diff.File) bool { return slices.Contains(text.secrets, f.ID()) })
	version := withPictures(patch.String(), th.exportPictures(t, src, shared))
	text.name = snapshotOf(version)
	th.Snapshots[text.name] = version
	return text
}

// excerptOf returns "" for a secret.
func excerptOf(f *diff.File, commented []Place) string {
	for old, path := range map[bool]string{true: f.OldPath, false: f.NewPath} {
		if secret.Is(path, strings.Join(fileSide(f, old).rows, "\n")) {
			return ""
		}
	}
	return f.Excerpt(exportedContext, func(l *diff.Line) bool {
		return slices.ContainsFunc(commented, func(p Place) bool {
			number := (&side{old: p.Old}).number(l)
			return p.From <= number && number <= p.To
		})
	})
}

// addWholeTexts gives a backup all that its threads name.
func (ts *Texts) addWholeTexts(e *Export) {
	e.Contents = map[string][]byte{}
	for _, name := range e.snapshots() {
		var contents []string
		files := ts.storedFiles(name)
		if files != nil {
			contents = append(files.Contents(), name+tree.ListSuffix)
		} else if content, ok := ts.snapshot(name); ok && utf8.ValidString(content) {
			e.Snapshots[name] = content
		} else if ok {
			e.Contents[name] = []byte(content) // JSON would change its bytes.
		}
		for _, name := range contents {
			if e.Contents[name] != nil {
				continue
			}
			if content, ok := files.Content(name); ok {
				e.Contents[name] = []byte(content)
			}
		}
	}
}

// snapshots names the versions of texts that the threads refer to.
func (s *Session) snapshots() []string {
	var names []string
	for _, t := range s.Threads {
		names = append(names, mapped(t.Review.Rounds, func(r Round) string { return r.Snapshot })...)
		names = append(names, mapped(t.PostedLines, func(p Place) string { return p.Snapshot })...)
		if t.Fix.Snapshot != "" {
			names = append(names, t.Fix.Snapshot)
		}
		for _, c := range t.lineComments() {
			names = append(names, c.Place.Snapshot, cmp.Or(c.Place.Against, c.Place.Snapshot))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Reviewed returns the round of one of the export's threads that was answered or, without an
// answer, the latest. It is nil if that is no review, or if the export lacks its text.
func (e *Export) Reviewed(t *Thread) *Source {
	if !t.Reviews() {
		return nil
	}
	round := t.AnsweredVersion()
	content, has := e.Snapshots[round.Snapshot]
	if !has {
		return nil
	}
	var memory Texts // It has no home, and finds the text among those that it remembers.
	memory.snapshots.Put(round.Snapshot, content, 0)
	return memory.roundSource(t, round)
}
