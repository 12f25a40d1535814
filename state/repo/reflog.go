package repo

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// logEntry is one move of a ref, with git's words for it, which are never translated.
type logEntry struct{ commit, what string }

const (
	everyRef = "--all"
	byPush   = "update by push"
)

// committers are the commands whose entries are of commits that were made here.
var committers = []string{"commit", "cherry-pick", "revert", "am"}

// reflog returns nothing for a ref that has no log.
func reflog(root, ref string) []logEntry {
	if ref == "" {
		return nil
	}
	// The ref is HEAD, a full name or everyRef, and is never from an agent.
	list, _ := query(root, "log", "--walk-reflogs", "--no-color", "--max-count=1000", "--format=%H %gs", ref, "--").run()
	var entries []logEntry
	for line := range strings.Lines(list) {
		commit, what, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		entries = append(entries, logEntry{commit, what})
	}
	return entries
}

// history is what a branch's log says was made on it, as opposed to brought to it.
type history struct {
	logged  bool
	commits map[string]bool
	// rebases has, by the commit that each ended at, the one that it was onto.
	rebases map[string]string
}

func madeOn(root, ref string) history {
	h := history{commits: map[string]bool{}, rebases: map[string]string{}}
	for _, e := range reflog(root, ref) {
		h.logged = true
		action, rest, _ := strings.Cut(e.what, ": ")
		command, _, _ := strings.Cut(action, " ")
		_, onto, _ := strings.Cut(rest, " onto ")
		switch {
		case slices.Contains(committers, command), strings.HasPrefix(rest, "Merge made by"):
			h.commits[e.commit] = true
		case strings.Contains(action, "finish") && LooksLikeHash(onto):
			h.rebases[e.commit] = onto
		}
	}
	return h
}

func (h *history) add(other history) {
	h.logged = h.logged || other.logged
	maps.Copy(h.commits, other.commits)
	maps.Copy(h.rebases, other.rebases)
}

// made reports whether the branch came to stand at a commit by making it.
func (h history) made(commit string) bool {
	onto, rebased := h.rebases[commit]
	return h.commits[commit] || rebased && onto != commit
}

// within returns those of some commits, which come with their parents, that were made on the branch.
func (h history) within(parents map[string][]string) map[string]bool {
	made := maps.Clone(h.commits)
	for commit, onto := range h.rebases {
		for commit != onto && len(parents[commit]) > 0 {
			made[commit] = true
			commit = parents[commit][0]
		}
	}
	return made
}

// addAllFromHere adds what was made on any branch of the repository, or on none. The log of a branch or of
// a worktree is deleted with it, so what a push has brought to a default branch since start counts too.
func (h *history) addAllFromHere(all *branches, start string, since map[string][]string) error {
	anywhere := madeOn(all.root, everyRef)
	maps.Copy(h.commits, anywhere.within(since))
	for i, ref := range all.remote {
		moves := reflog(all.root, ref)
		for n, move := range moves {
			if move.what != byPush || since[move.commit] == nil {
				continue
			}
			known := slices.Concat([]string{start, "--ignore-missing"}, all.remote[:i], all.remote[i+1:])
			if n+1 < len(moves) {
				known = append(known, moves[n+1].commit)
			} else if before, err := query(all.root, "rev-parse", "--verify", "--quiet", fmt.Sprintf("%s@{%d}", ref, n+1)).line(); err == nil {
				known = append(known, before) // A clone does not log where its remote's branches began.
			}
			pushed, err := commitsOf(all.root, move.commit, known...)
			if err != nil {
				return err
			}
			for commit := range pushed {
				h.commits[commit] = true
			}
		}
	}
	return nil
}
