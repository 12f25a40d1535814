package state

import (
	"fmt"
	"testing"
)

func TestACommentOnAMessageKeepsToItsWords(t *testing.T) {
	const start = "sequenceDiagram\nautonumber\n"
	for _, c := range []struct{ name, revised, want string }{
		{"after an earlier one", "A->>B: greet\nA->>B: reserve\nA->>B: charge", "A-to-B-3 the message '3. charge' from A to B, line 5"},
		{"all indented", "loop\n A->>B:  greet\n A->>B:  reserve\n A->>B:  charge\nend", "A-to-B-3 the message '3. charge' from A to B, line 6"},
		{"moved and restyled", "A-->>B: charge\nA->>B: reserve\nA->>B: ship", "A-to-B the message '1. charge' from A to B, line 3"},
		{"reworded", "A->>B: reserve\nA->>B: bill", "A-to-B-2 the message '2. bill' from A to B, line 4"},
		{"replaced by several", "A->>B: reserve\nA->>B: check\nA->>B: bill", " the message '2. charge' from A to B, line 4"},
	} {
		f := newFixture(t)
		f.apply(Post{Title: "Pay", Body: start + "A->>B: reserve\nA->>B: charge", Format: Mermaid})
		f.do(Edit{Thread: "T1", Anchor: "A-to-B-2", To: "Twice?"})
		f.apply(Update{Thread: "T1", Body: new(start + c.revised)})
		p := f.placed()[0]
		f.equal(c.name, fmt.Sprint(p.AnchorNow, " ", p.AboutNow), c.want)
	}
}
