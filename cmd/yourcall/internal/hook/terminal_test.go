package hook

import (
	"fmt"
	"testing"
	"time"

	"github.com/yourcall-mcp/yourcall/tui/host"
)

func TestAConversationGetsATerminalOnlyOnEvidence(t *testing.T) {
	now := time.Now()
	here, elsewhere := t.TempDir(), t.TempDir()
	ago := func(seconds int) time.Time { return now.Add(-time.Duration(seconds) * time.Second) }
	made := fmt.Sprintf("%012x", ago(100).UnixMilli())
	id := made[:8] + "-" + made[8:] + "-7000-8000-000000000000"
	terminal := func(pid int, dir string, started, typed int, args ...string) host.Terminal {
		return host.Terminal{PID: pid, Dir: dir, Started: ago(started), Typed: ago(typed), Args: args}
	}
	type terminals = []host.Terminal
	old, maker := terminal(1, here, 900, 500), terminal(2, here, 102, 50)
	prompted := Sighting{Prompted: true}
	for name, c := range map[string]struct {
		Sighting
		terminals
		busy, want int
	}{
		"none":                           {prompted, nil, 0, 0},
		"the only one":                   {Sighting{}, terminals{old, terminal(3, elsewhere, 102, 1)}, 0, 1},
		"the only one shows another":     {Sighting{}, terminals{old}, 1, 0},
		"its own has quit":               {Sighting{Served: true}, terminals{old}, 0, 0},
		"the one typed in":               {prompted, terminals{terminal(1, here, 900, 3), maker}, 1, 1},
		"the prompt came from no screen": {prompted, terminals{old}, 0, 0},
		"the one that started with it":   {Sighting{}, terminals{old, maker}, 0, 2},
		"both typed in":                  {prompted, terminals{terminal(1, here, 900, 3), terminal(2, here, 102, 1)}, 1, 2},
		"both typed in and both old":     {prompted, terminals{terminal(1, here, 900, 3), terminal(2, here, 800, 1)}, 0, 0},
		"both started with it":           {Sighting{}, terminals{maker, terminal(3, here, 104, 50)}, 0, 0},
		"resumed by its id":              {Sighting{Served: true}, terminals{old, terminal(3, elsewhere, 5, 5, "resume", id)}, 0, 3},
		"resumed from a list":            {prompted, terminals{old, terminal(3, elsewhere, 5, 1, "resume")}, 0, 3},
	} {
		c.Conversation, c.Dir = id, here
		if got := c.among(c.terminals, map[int]bool{c.busy: true}, now); got != c.want {
			t.Errorf("%s: terminal %d, want %d", name, got, c.want)
		}
	}
}
