package state

import (
	"cmp"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/diff"
	"github.com/yourcall-mcp/yourcall/state/repo"
)

// Differences returns the files that are no longer as the latest round of t has them. It runs git, and writes nothing.
func (ts *Texts) Differences(project string, t *Thread) ([]string, error) {
	r := t.Review
	if !t.Reviews() || r.Given {
		return nil, nil
	}
	if files := ts.roundSource(t, t.Round()).files; files != nil && r.Turn == "" {
		scope, err := repo.Resolve(cmp.Or(r.Root, project), r.Diff)
		if err == nil {
			scope, err = scope.Continuing(r.start())
		}
		if err != nil {
			return nil, err
		}
		scope.Paths = r.Paths
		return files.Differences(scope)
	}
	subject, err := ts.ReadAgain(project, t)
	switch {
	case err != nil && r.Diff != "":
		return nil, err
	case err != nil:
		return []string{r.File}, nil // It is gone, empty or no longer a text.
	}
	return ts.differencesFromText(t, subject), nil
}

// differencesFromText is for a review of a turn, and for a round that is a text: a document, or a patch that was imported or that an earlier format stored.
func (ts *Texts) differencesFromText(t *Thread, now *Subject) []string {
	if now.files == nil && snapshotOf(now.content) == t.Round().Snapshot {
		return nil
	} else if now.files == nil {
		return now.changedFiles(ts.roundSource(t, t.Round()))
	}
	paths := mapped(betweenRounds(ts.roundSource(t, t.Round()), filesSource(now.files.Name(), now.files)), (*diff.File).Path)
	for _, l := range now.files.LeftOut {
		if !slices.ContainsFunc(t.Round().LeftOut, func(line string) bool { return strings.HasPrefix(line, l.Path+": ") }) {
			paths = append(paths, l.Path)
		}
	}
	return paths
}

// repeats reports whether a subject is what t's latest round shows.
func (ts *Texts) repeats(t *Thread, subject *Subject) bool {
	if !t.Reviews() {
		return false
	}
	if subject.files == nil {
		return snapshotOf(subject.content) == t.Round().Snapshot
	}
	last := ts.roundSource(t, t.Round())
	if last.files != nil {
		return subject.files.Repeats(last.files)
	}
	return last.Diff != nil && len(ts.differencesFromText(t, subject)) == 0
}
