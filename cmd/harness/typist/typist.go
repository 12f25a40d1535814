// Package typist is a person at the keys, for the tests of both views: one who types a sentence into
// the wrong window, and one who follows the manual.
package typist

import (
	"sync"
	"testing"

	"github.com/yourcall-mcp/yourcall/cmd/harness"
)

// View is the pane or a tab. Keys are characters, with "\r" for Enter, "\x1b" for Esc and "\x0f" for Ctrl-o.
type View struct {
	// Press presses keys with no gap between them.
	Press func(keys string)
	// See waits until a text is on screen.
	See  func(text string)
	Pane bool
}

// Open shows a world's session.
type Open func(*harness.World) View

// together runs subtests all at once, outside the limit on parallel tests, since they mostly sleep.
type together struct {
	sync.WaitGroup
	t *testing.T
}

func (all *together) run(name string, test func(*harness.World)) {
	all.Go(func() {
		all.t.Run(name, func(t *testing.T) {
			w := harness.NewWorld(t)
			w.MostlyIdle = true
			test(w)
		})
	})
}
