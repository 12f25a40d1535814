package repo

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// Head is where a work tree's HEAD stood at one moment.
type Head struct {
	// Commit is the empty tree if there was no commit yet.
	Commit  string `json:"commit"`
	Branch  string `json:"branch,omitempty"`
	Merging string `json:"merging,omitempty"`
	// Logged is the last entries of HEAD's log, by which the later ones are found.
	Logged string `json:"logged,omitempty"`
}

// Cause is why HEAD moved.
type Cause int

// The causes.
const (
	// Committed is a commit that was made in the work tree.
	Committed Cause = iota
	// Brought is a pull, a merge or a rebase.
	Brought
	// Switched is a checkout.
	Switched
	// Mixed may hold both work from here and from elsewhere, as a resolved conflict does.
	Mixed
)

// Move is what one or more moves of HEAD, of the same cause, did to its files.
type Move struct {
	Cause Cause
	Files map[string]Pair
	// Left is the branch that a checkout went from.
	Left string
}

// HasChanges reports whether dir is the root of a work tree whose changes git can see.
func HasChanges(dir string) bool { return isWorkTree(dir) && jjWorkspace(dir) == "" }

// Present returns the scope of what is uncommitted at root. All that is read of it gives up at until, with [ErrLate].
func Present(root string, until time.Time) (s Scope, err error) {
	s = Scope{Root: root, Until: until, Merging: merging(root)}
	s.Tip, err = s.query("rev-parse", "--verify", "--quiet").line("HEAD^{commit}")
	if s.unborn = errors.Is(err, errGitSaysNo); s.unborn {
		s.Tip, err = s.emptyTree()
	}
	s.Start = Start{s.Tip, Branch(root)}
	return s, explained(root, err)
}

// MovesSince returns where HEAD stands, and how it came there from an earlier place, oldest first. Began is when it stood there.
// If that place is not known, the moves are those that the log has since then, or none for the zero time.
func (r *Reader) MovesSince(earlier Head, began time.Time) (Head, []Move, error) {
	const marked = 2
	// The time makes an entry unlike the others. A repository without a log, or without a commit, has none.
	list, _ := r.query("log", "--walk-reflogs", "--no-color", "--max-count=500", "--date=unix", "--format=%H %gd %gs", "HEAD", "--").run()
	log := slices.Collect(strings.Lines(list))
	mark := func(i int) string { return strings.Join(log[i:min(i+marked, len(log))], "") }
	now := Head{Commit: r.Tip, Branch: r.Start.Branch, Merging: r.Merging, Logged: mark(0)}
	since, at := 0, earlier.Commit
	for since < len(log) && mark(since) != earlier.Logged {
		since++
	}
	if at == "" {
		since, at = r.placeAt(log, began)
	} else if mark(since) != earlier.Logged {
		since = 0 // The log has been cut, or has grown too much.
	}
	var legs []leg
	for _, line := range slices.Backward(log[:since]) {
		e, _ := datedEntry(line)
		legs, at = joined(legs, r.legOf(Span{at, e.commit}, e.what, began)), e.commit
	}
	moves, err := r.filesOf(joined(legs, leg{Span: Span{at, r.Tip}, cause: Mixed}))
	return now, moves, err
}

func datedEntry(line string) (e logEntry, unix int64) {
	_, _ = fmt.Sscanf(line, "%s HEAD@{%d}", &e.commit, &unix) // Git has written it so.
	_, e.what, _ = strings.Cut(strings.TrimSuffix(line, "\n"), "} ")
	return e, unix
}

// placeAt returns how many of the log's entries are later than a time, and the commit that HEAD was at before them.
func (r *Reader) placeAt(log []string, then time.Time) (later int, commit string) {
	if then.IsZero() || len(log) == 0 {
		return 0, r.Tip
	}
	for i, line := range log {
		if e, unix := datedEntry(line); unix <= then.Unix() {
			return i, e.commit
		}
	}
	// The repository has been made since, or cloned.
	oldest, _ := datedEntry(log[len(log)-1])
	if strings.HasPrefix(oldest.what, "commit (initial)") {
		if empty, err := r.emptyTree(); err == nil {
			return len(log), empty
		}
	}
	return len(log) - 1, oldest.commit
}

func (s Scope) emptyTree() (string, error) {
	return s.query("hash-object", "-t", "tree", "--stdin").line()
}

// leg is a [Move] before its files are known.
type leg struct {
	Span
	cause Cause
	// concludes is set for the commit that ends a merge with conflicts.
	concludes bool
	left      string
}

func joined(legs []leg, next leg) []leg {
	switch n := len(legs) - 1; {
	case next.From == next.To:
	case n >= 0 && legs[n].cause == next.cause && !legs[n].concludes && !next.concludes:
		legs[n].To = next.To
	default:
		legs = append(legs, next)
	}
	return legs
}

// legOf reads git's words for a move.
func (r *Reader) legOf(span Span, what string, began time.Time) leg {
	action, rest, _ := strings.Cut(what, ": ")
	command, _, _ := strings.Cut(action, " ")
	l := leg{Span: span, cause: Mixed}
	switch {
	case action == "commit (merge)":
		l.cause, l.concludes = Brought, true
	case slices.Contains(committers, command):
		l.cause = Committed
	case command == "checkout":
		l.cause = Switched
		_, _ = fmt.Sscanf(rest, "moving from %s", &l.left) // A branch's name has no space.
	case command == "reset" && !strings.ContainsAny(rest, "/@") && !strings.Contains(rest, "FETCH_HEAD"):
		l.cause = Committed // It drops or rewrites commits of its own branch.
	case strings.Contains(action, "(continue)"), command == "merge" && r.bringsNewWork(span, began):
	case command == "pull", command == "merge", command == "rebase":
		l.cause = Brought
	}
	return l
}

// bringsNewWork reports whether a merge has commits that were made in this repository since then, as a helper's in another worktree are.
func (r *Reader) bringsNewWork(span Span, began time.Time) bool {
	since := "--since=" + began.UTC().Format(time.RFC3339)
	list, err := r.query("rev-list", "--max-count=1", "--no-merges", since, span.To, "--not", span.From, "--remotes", "--").run()
	return err != nil || list != ""
}

func (r *Reader) filesOf(legs []leg) ([]Move, error) {
	var moves []Move
	for _, l := range legs {
		files, err := r.Between(l.Span)
		if err != nil {
			return nil, err
		}
		moves = append(moves, Move{l.cause, files, l.left})
		if !l.concludes {
			continue
		}
		// What is as neither side had it may have been written by hand.
		unlikeTheirs, err := r.Between(Span{l.To + "^2", l.To})
		if err != nil {
			return nil, err
		}
		resolved := maps.Clone(files)
		maps.DeleteFunc(resolved, func(path string, _ Pair) bool { return unlikeTheirs[path] == Pair{} })
		moves = append(moves, Move{Cause: Mixed, Files: resolved})
	}
	return moves, nil
}

// Incoming returns what the merge in progress brings.
func (r *Reader) Incoming() (map[string]Pair, error) {
	base, err := r.query("merge-base", r.Tip, r.Merging).line()
	if err != nil && !errors.Is(err, errGitSaysNo) {
		return nil, explained(r.Root, err)
	}
	return r.Between(Span{cmp.Or(base, r.Tip), r.Merging})
}
