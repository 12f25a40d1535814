package state

import (
	"cmp"
	"slices"
)

// Lane is one of the four groups that threads are shown in.
type Lane int

// The lanes, in the order that they are shown.
const (
	AttentionLane Lane = iota
	WaitingLane
	DeferredLane
	ResolvedLane
)

// String returns the lane's heading.
func (l Lane) String() string {
	return [...]string{"Needs your attention", "Waiting on agent", "Deferred", "Resolved"}[l]
}

// Lane returns the lane that the thread is in. Viewing never changes it.
func (t *Thread) Lane() Lane {
	switch {
	case t.Status == Resolved:
		return ResolvedLane
	case t.Status == Deferred:
		return DeferredLane
	case t.Turn == AgentSide:
		return WaitingLane
	}
	return AttentionLane
}

// Unanswered reports whether the thread needs the person. Views mark it unread.
func (t *Thread) Unanswered() bool { return t.Lane() == AttentionLane }

// Owed reports whether the agent has yet to deal with the person's answer.
func (t *Thread) Owed() bool { return t.Lane() == WaitingLane && t.Progress != Done }

// Finished reports whether the agent says that it is done, and the person has yet to check that.
func (t *Thread) Finished() bool { return t.Lane() == WaitingLane && t.Progress == Done }

// Lanes returns the threads that match filter, indexed by [Lane]. The newest
// post is first, and the threads of one post keep their order. Teammates'
// questions follow, oldest first, since they have waited longest.
func (s *Session) Lanes(filter Filter) [4][]*Thread {
	var lanes [4][]*Thread
	filter = filter.In(s)
	for _, t := range s.Threads {
		if filter.Match(t) {
			lanes[t.Lane()] = append(lanes[t.Lane()], t)
		}
	}
	post := func(t *Thread) int {
		if len(t.Questions) > 0 {
			return 0
		}
		return t.Post
	}
	for _, lane := range lanes {
		slices.SortStableFunc(lane, func(a, b *Thread) int { return cmp.Compare(post(b), post(a)) })
	}
	return lanes
}

// Counts sums up a session. Each thread is in one of Unanswered, Waiting,
// Deferred and Resolved; Owed is part of Waiting. An agent's own thread counts only as Waiting, or in Turns while it needs the person.
type Counts struct {
	Unanswered int `json:"unanswered"`
	Waiting    int `json:"waiting"`
	Owed       int `json:"owed"`
	Deferred   int `json:"deferred"`
	Resolved   int `json:"resolved"`
	Turns      int `json:"turns,omitempty"`
}

// Counts counts the session's threads, the archived ones included.
func (s *Session) Counts() Counts {
	var lanes [4]int
	owed, turns := 0, 0
	for _, t := range s.Threads {
		if !t.OfTurns() || t.Lane() == WaitingLane {
			lanes[t.Lane()]++
		} else if t.Unanswered() {
			turns++
		}
		if t.Owed() {
			owed++
		}
	}
	return Counts{lanes[AttentionLane], lanes[WaitingLane], owed, lanes[DeferredLane], lanes[ResolvedLane] + s.Archived, turns}
}

// ToCheck counts the threads that are [Thread.Finished].
func (c Counts) ToCheck() int { return c.Waiting - c.Owed }

// Turn returns whose turn it is, or "" if nothing is asked or owed.
func (c Counts) Turn() Side {
	switch {
	case c.Unanswered > 0:
		return PersonSide
	case c.Owed > 0:
		return AgentSide
	}
	return ""
}
