package hook_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
)

func TestWhatARefusalHasNoRoomForStaysDue(t *testing.T) {
	forEachHider(t, "all", func(t *testing.T, c hider) {
		const comments = 12
		h := c.waitsOn(c.presents("# Plan\n\n"+strings.Repeat("- A step\n", comments)), "T1")
		for i := range comments {
			c.Run("comment", "T1", fmt.Sprint(3+i), "--text", fmt.Sprintf("Point %d. %s", i, strings.Repeat("More words. ", 220)))
		}
		c.Run("send")
		message := refusal(h)
		if limit := map[string]int{"codex": 10_000, "gemini": 40_000}[c.client]; len(message) > limit {
			t.Fatalf("the refusal has %d bytes", len(message))
		}
		Contains(t, message, "Point 0.", "did not fit here", "wait_for_feedback")
		first := c.Poll()
		all := message + first + c.Call("wait_for_feedback", Object{"timeout_seconds": 0, "ack": Receipt(t, first)})
		for i := range comments {
			if n := strings.Count(all, fmt.Sprintf("Point %d.", i)); n != 1 {
				t.Fatalf("the model got point %d %d times", i, n)
			}
		}
	})
}

func TestAnAnswerThatIsTooLongForARefusalStaysDue(t *testing.T) {
	forEachHider(t, "all", func(t *testing.T, c hider) {
		h := c.waitsOn(c.asks("tool_input", Object{"questions": []Object{{"question": "Why?"}, {"question": "Its name?"}}}), "T2")
		c.Run("reply", "T1", "--text", strings.Repeat("Because. ", 4000))
		c.Run("reply", "T2", "--text", "orders")
		message := refusal(h)
		Contains(t, message, "Answer: orders", "1 more piece")
		Lacks(t, message, "Because.")
		heard := c.Poll()
		Contains(t, heard, "Because.")
		Lacks(t, heard, "orders")
	})
}
