package web

import "fmt"

// commits returns the block of the commits that a review is made of, or nil if it has none.
func (x *texts) commits() *block {
	review := x.thread.Review
	if len(review.Commits) == 0 {
		return nil
	}
	version := digest(review.Commits[0].Hash, review.Commits[len(review.Commits)-1].Hash, fmt.Sprint(len(review.Commits), review.EarlierCommits))
	return x.blocks.add(x.blockID("commits"), version, func() string { return part("commits", review) })
}
