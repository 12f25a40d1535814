package state

import (
	"errors"
	"slices"
	"testing"
)

func TestFilter(t *testing.T) {
	f := newFixture(t)
	f.apply(finding("Slow query allows a scan", "High", "tech debt"), finding("Typo", "low"), design(),
		Post{Title: "注文の合計", Body: "See RefundHandler and user_id. École", Location: "api/refund.go:12"}, finding("Old"))
	f.play(reply("T2", "use the dictionary"), reply("T3", "ok"), []Change{
		Update{Thread: "T3", Progress: Done}, Update{Thread: "T4", Status: Deferred}, Update{Thread: "T5", Status: Resolved},
	})
	matches := func(filter Filter) []ThreadID {
		return threadIDs(slices.DeleteFunc(f.load().Threads, func(t *Thread) bool { return !filter.Match(t) }))
	}
	for text, want := range map[string]string{
		"": "[T1 T2 T3 T4 T5]", "low": "[T2]", "QUE sca": "[T1]", "query typo": "[]", "t3": "[T3]", "outbox": "[T3]", "dictionary": "[T2]",
		"合計": "[T4]", "école": "[T4]", "refund.go:12": "[T4]", "handler": "[T4]", "id": "[T4]", ".*": "[]",
		"tag:high": "[T1]", "tag:hi": "[]", "tag:tech-debt": "[T1]", "tag:": "[T1 T2 T3 T4 T5]",
		"is:open": "[T1 T2 T3]", "is:unanswered": "[T1]", "is:waiting": "[T2 T3]", "is:owed": "[T2]", "is:done": "[T3]",
		"is:deferred": "[T4]", "IS:Resolved": "[T5]", "is:open tag:low": "[T2]",
	} {
		filter, err := ParseFilter(text)
		f.must(err)
		f.equal(text, matches(filter), want)
	}
	filter, err := ParseFilter("typo is:wai")
	f.equal("half typed", []any{errors.Is(err, ErrInvalid), matches(filter)}, "[true [T2]]")
}
