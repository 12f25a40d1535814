package repo

import (
	"errors"
	"maps"
	"slices"
	"strings"
)

// A review keeps the base that it started from, so the agent's commits change nothing in it. What
// has come from upstream since, by a pull, a merge or a rebase, is added to that base instead.
// A commit is upstream's only if an upstream branch has it, and it was not made on the branch under review.
// On the default branch, where the work of all others ends up, it must not have been made in this repository at all.

// Continuing returns the scope for a later round of a review. It is as for a new one if that start is gone, or is of no use any more.
func (s Scope) Continuing(begun Start) (Scope, error) {
	if s.unborn || begun.Commit == s.Start.Commit && s.Merging == "" || !LooksLikeHash(begun.Commit) || !hasTree(s.Root, begun.Commit) {
		return s, nil
	}
	err := s.keep(begun)
	return s, explained(s.Root, err)
}

func (s *Scope) keep(begun Start) error {
	all, err := readBranches(s.Root)
	if err != nil {
		return err
	}
	// A branch's base is upstream's as a whole. Any other start may be a commit that was rebased or amended.
	onAnother := all.current != "" && begun.Branch != s.Start.Branch
	if (s.spec == OnBranch || onAnother) && !s.descendsFrom(begun.Commit) {
		return nil
	}
	since, err := s.commitsSince(begun.Commit)
	if err != nil {
		return err
	}
	own, first := madeOn(s.Root, all.current), history{logged: true}
	if begun.Branch != s.Start.Branch && begun.Branch != "" {
		first = madeOn(s.Root, localRefs+begun.Branch)
		own.add(first)
	}
	tips := s.upstreamTips(all, own)
	if len(tips) > 0 && (all.current == all.local || !first.logged) {
		if err := own.addAllFromHere(all, begun.Commit, since); err != nil {
			return err
		}
	}
	s.Start = begun
	s.Upstream, err = s.upstreamSpans(since, tips, own)
	return err
}

func (s *Scope) descendsFrom(start string) bool {
	_, err := query(s.Root, "merge-base", "--is-ancestor", start, s.Tip).run()
	return !errors.Is(err, errGitSaysNo) // Git has other words for the empty tree, which all descend from.
}

// upstreamTips returns the refs and commits that upstream's commits are reached from.
// They never reach what a new review of the same name would show.
func (s *Scope) upstreamTips(all *branches, own history) []string {
	tips := slices.Concat(all.bases(), slices.Collect(maps.Values(own.rebases)))
	if all.tracked != "" {
		tips = append(tips, all.tracked)
	}
	if !own.logged {
		// With no log of the branch, what it pushed cannot be told from what it pulled.
		tips = slices.DeleteFunc(tips, func(ref string) bool { return slices.Contains(all.namesakes, ref) })
	}
	first, _, _ := s.ends()
	fromAnotherBranch := strings.Contains(s.spec, "..") && !strings.ContainsAny(first, "~^@") && first != "HEAD"
	switch {
	case s.spec == OnBranch && s.Since != "", fromAnotherBranch:
		return []string{s.Start.Commit}
	case s.Side != InCommit || len(tips) == 0:
		return tips
	}
	shared, err := mergeBase(s.Root, append([]string{s.Start.Commit}, tips...)...)
	if err != nil {
		return nil // They have no commit in common.
	}
	return []string{shared}
}

// unfinished stands for the commit that a merge in progress will make.
const unfinished = "unfinished"

// commitsSince returns the parents of each commit that the scope's files have, and that the others lack.
func (s *Scope) commitsSince(others ...string) (map[string][]string, error) {
	parents, err := commitsOf(s.Root, s.Tip, others...)
	if err != nil || s.Merging == "" {
		return parents, err
	}
	merged, err := commitsOf(s.Root, s.Merging, others...)
	maps.Copy(parents, merged)
	parents[unfinished] = []string{s.Tip, s.Merging}
	return parents, err
}

// upstreamSpans returns, oldest first, the changes that those of some commits that are upstream's have brought.
func (s *Scope) upstreamSpans(parents map[string][]string, upstream []string, own history) ([]Span, error) {
	if len(upstream) == 0 {
		return nil, nil
	}
	// An earlier rebase may name a commit that is gone.
	elsewhere, err := s.commitsSince(append([]string{s.Start.Commit, "--ignore-missing"}, upstream...)...)
	if err != nil {
		return nil, err
	}
	root, tip := s.Root, s.Tip
	if s.Merging != "" {
		tip = unfinished
	}
	made := own.within(parents)
	isUpstreams := func(commit string) bool { return parents[commit] != nil && elsewhere[commit] == nil && !made[commit] }

	var spans []Span
	for commit := tip; parents[commit] != nil && err == nil; {
		first, merged := "", ""
		if of := parents[commit]; len(of) > 0 {
			first, merged = of[0], of[len(of)-1]
		}
		span := Span{first, commit}
		switch {
		case isUpstreams(commit) && first == "":
			span.From, err = emptyTree(root)
		case isUpstreams(commit):
		case merged != first && isUpstreams(merged):
			span.To = merged
			if span.From, err = mergeBase(root, first, merged); err != nil {
				span.From, err = emptyTree(root) // An unrelated history was merged.
			}
		default:
			span = Span{}
		}
		if n := len(spans); n > 0 && spans[n-1].From == span.To {
			spans[n-1].From = span.From
		} else if span.To != "" {
			spans = append(spans, span)
		}
		commit = first
	}
	slices.Reverse(spans)
	return spans, err
}

// commitsOf returns the parents of each commit that tip has and the others lack. None of them is from an agent.
func commitsOf(root, tip string, others ...string) (map[string][]string, error) {
	list, err := query(root, slices.Concat([]string{"rev-list", "--parents", tip, "--not"}, others, []string{"--"})...).run()
	parents := map[string][]string{}
	for line := range strings.Lines(list) {
		commits := strings.Fields(line)
		parents[commits[0]] = commits[1:]
	}
	return parents, err
}

// Inner returns the scope of a submodule's own changes: those on disk, and its commits since the recorded one
// that are not upstream's. It reports false if the submodule is not checked out.
func Inner(root, recorded string) (scope Scope, checkedOut bool, err error) {
	if !isWorkTree(root) {
		return scope, false, nil
	}
	s := Scope{Root: root}
	if err := s.head("", OnDisk); err != nil || recorded == "" || recorded == s.Tip {
		return s, true, explained(root, err)
	}
	if start, unrelated := mergeBase(root, recorded, s.Tip); unrelated == nil {
		s.Start.Commit = start
		var since map[string][]string
		if since, err = s.commitsSince(start); err == nil {
			s.Upstream, err = s.upstreamSpans(since, []string{"--remotes", "--tags"}, madeOn(root, "HEAD"))
		}
	}
	return s, true, explained(root, err)
}
