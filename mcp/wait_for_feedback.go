package mcp

import (
	"fmt"
	"time"
)

func waitForFeedback() tool {
	return tool{
		name:     "wait_for_feedback",
		about:    "Block until the user sends something. There is no need to poll.",
		fields:   []field{{name: "timeout_seconds", kind: number, about: "Best left out. 0 returns at once"}},
		readOnly: true,
		inRound:  true,
		run:      func(c *call) (reply, error) { return c.waitAsAsked(), nil },
	}
}

// waitAsAsked waits for timeout_seconds, but never for longer than the client allows a call.
func (c *call) waitAsAsked() reply {
	const brief, tooOften = 10, 2
	r := reply{wait: c.longestWait, waits: true}
	longest := int(c.longestWait.Seconds())
	switch seconds := c.args.number("timeout_seconds"); {
	case !c.args.has("timeout_seconds"):
	case seconds > c.longestWait.Seconds():
		r.advice = fmt.Sprintf("A wait lasts at most %d seconds with this client.", longest)
	default:
		r.wait = time.Duration(seconds * float64(time.Second))
		if seconds < brief && c.shortWaits.Add(1) >= tooOften {
			r.advice = fmt.Sprintf("There is no need to poll: without timeout_seconds, one call waits up to %d seconds and returns the moment the user sends.", longest)
		}
	}
	return r
}
