package present

import (
	"fmt"
	"slices"

	"github.com/yourcall-mcp/yourcall/state"
)

// Bulk is the answers on offer for all the threads shown. A view keeps it from the moment that it
// offers them, and answers Threads, so that a thread which arrives meanwhile is neither counted nor answered.
type Bulk struct {
	// Threads are those that resolving takes, which are all that any answer does, each with its revision.
	Threads map[state.Item]int
	// Unanswered counts those that deferring takes, and Finished the rest. Recommended counts those that have a recommendation.
	Unanswered, Finished, Recommended int
	Choices                           []BulkChoice
}

// BulkChoice is a digit, and how many threads it answers.
type BulkChoice struct {
	Number, Takes int
	Label         string
}

// Bulk counts what each answer would take.
func (l List) Bulk() Bulk {
	b := Bulk{Threads: map[state.Item]int{}}
	var choices [9]BulkChoice
	for _, r := range l.Rows {
		takes := func(all state.AnswerAll) bool { return all.Takes(r.Thread, r.Draft()) }
		if !takes(state.AnswerAll{Status: state.Resolved}) {
			continue
		}
		b.Threads[r.Item()] = r.Rev
		if r.Finished() {
			b.Finished++
			continue
		}
		b.Unanswered++
		if takes(state.AnswerAll{Recommendation: true}) {
			b.Recommended++
		}
		for i, c := range r.Choices() {
			if i >= len(choices) || !takes(state.AnswerAll{Number: c.Number}) {
				continue
			}
			if choices[i].Takes > 0 && choices[i].Label != c.Label {
				c.Label = fmt.Sprintf("Each one's choice %d", c.Number)
			}
			choices[i] = BulkChoice{c.Number, choices[i].Takes + 1, c.Label}
		}
	}
	b.Choices = slices.DeleteFunc(choices[:], func(c BulkChoice) bool { return c.Takes == 0 })
	return b
}
