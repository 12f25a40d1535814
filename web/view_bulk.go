package web

import (
	"fmt"
	"slices"

	"github.com/yourcall-mcp/yourcall/state"
)

// bulk is the answers on offer for all the threads shown. Which threads each one takes is state's to say.
type bulk struct {
	// Open counts the threads that resolving takes, which are all that any answer does. The others count theirs.
	Open, Deferrable, Recommended int
	Choices                       []bulkChoice
}

type bulkChoice struct {
	Number, Takes int
	Label         string
}

func newBulk(shown []listed) bulk {
	var b bulk
	var choices [9]bulkChoice
	for _, t := range shown {
		tally := func(n *int, all state.AnswerAll) bool {
			takes := all.Takes(t.Thread, t.snap.Drafts.Of(t.ID))
			if takes {
				*n++
			}
			return takes
		}
		if !tally(&b.Open, state.AnswerAll{Status: state.Resolved}) {
			continue
		}
		tally(&b.Deferrable, state.AnswerAll{Status: state.Deferred})
		tally(&b.Recommended, state.AnswerAll{Recommendation: true})
		for i, c := range t.Choices() {
			if i >= len(choices) || !tally(&choices[i].Takes, state.AnswerAll{Number: c.Number}) {
				continue
			}
			if choices[i].Takes > 1 && choices[i].Label != c.Label {
				c.Label = fmt.Sprintf("Each one's choice %d", c.Number)
			}
			choices[i].Number, choices[i].Label = c.Number, c.Label
		}
	}
	b.Choices = slices.DeleteFunc(choices[:], func(c bulkChoice) bool { return c.Takes == 0 })
	return b
}
