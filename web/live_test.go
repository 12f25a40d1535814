package web

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/yourcall-mcp/yourcall/state"
)

// socket stands in for a page's script.
type socket struct {
	t    *testing.T
	ctx  context.Context
	conn *websocket.Conn
}

func (f *fixture) connect(session string, v view) *socket {
	f.t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	f.t.Cleanup(cancel)
	//nolint:bodyclose // The connection owns the body.
	conn, _, err := websocket.Dial(ctx, f.at.origin()+"/api/live?session="+session, &websocket.DialOptions{HTTPHeader: http.Header{"Authorization": {"Bearer " + f.token}}})
	must(f.t, err)
	conn.SetReadLimit(-1)
	f.t.Cleanup(func() { _ = conn.CloseNow() })
	s := &socket{f.t, ctx, conn}
	s.look(v)
	return s
}

// html is all that an update draws.
func (u update) html() string {
	return strings.Join(slices.Concat(u.Regions, u.Rows, u.Blocks, u.Comments), "")
}

func (s *socket) look(v view) { s.t.Helper(); must(s.t, wsjson.Write(s.ctx, s.conn, v)) }

// until returns the first update that holds text.
func (s *socket) until(text string) update {
	s.t.Helper()
	for {
		var u update
		if err := wsjson.Read(s.ctx, s.conn, &u); err != nil {
			s.t.Fatalf("waiting for %q: %v", text, err)
		}
		if strings.Contains(fmt.Sprintf("%+v", u), text) {
			return u
		}
	}
}

func TestAPostSendsOnlyItsRowAndLeavesTheTabWhereItIs(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	tab := f.connect(f.ref.ID, view{})
	first := tab.until("Missing index")
	equal(t, "the title", first.Title, "(2) shop-api · your turn")
	equal(t, "the thread", first.Thread, "T1")

	f.apply(state.Post{Title: "A newcomer"})
	u := tab.until("A newcomer")
	equal(t, "the rows sent", len(u.Rows), 1)
	equal(t, "the lanes", fmt.Sprint(u.Lanes), "[[T3 T1 T2] [] [] [] [] []]")
	equal(t, "the thread", u.Thread, "T1")
	lacks(t, strings.Join(u.Regions, ""), `id="thread"`)

	f.agent.Begin("codex")
	equal(t, "the regions that an agent's call changes", len(tab.until("codex working").Regions), 1)

	tab.look(view{Seq: 1, Thread: "T1", Filter: "tag:low", Follow: true})
	u = tab.until("Seq:1")
	equal(t, "filtered", fmt.Sprint(u.Thread, " ", u.Lanes), "T2 [[T2] [] [] [] [] []]")
}

func TestTwentyTabsFollowThePaneAndCountAsViewsUntilTheyClose(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	var tabs []*socket
	for range 20 {
		tab := f.connect(f.ref.ID, view{Thread: "T2"})
		tab.until("It scans.")
		tabs = append(tabs, tab)
	}
	equal(t, "views", len(f.store.Viewers(f.ref.Project)), 20)
	f.inPane(state.Write{Thread: "T2", Text: "typed in the pane"})
	for _, tab := range tabs {
		tab.until("typed in the pane")
		must(t, tab.conn.CloseNow())
	}
	eventually(t, "no view to be left", func() bool { return len(f.store.Viewers(f.ref.Project)) == 0 })
}

func TestTheIndexFollowsAndKeepsClosedSessions(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	index := f.connect("", view{})
	index.until("2 for you")
	equal(t, "views", len(f.store.Viewers(f.ref.Project)), 0)
	must(t, f.store.CloseSession(f.ref))
	contains(t, index.until(`id="closed"`).Regions[0], "shop-api")
}

func TestATabCatchesUpWithoutFileEventsAndAfterDamage(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.stop()
	f.store = state.NewStore(f.store.Home())
	f.store.PollOnly()
	f.serve(Options{})
	tab := f.connect(f.ref.ID, view{})
	tab.until("Missing index")
	path := filepath.Join(f.store.Home(), "sessions", f.ref.ID+".json")
	good, err := os.ReadFile(path)
	must(t, err)
	must(t, os.WriteFile(path, good[:40], 0o600))
	tab.until("is damaged")
	must(t, os.WriteFile(path, good, 0o600))
	f.apply(state.Post{Title: "A newcomer"})
	equal(t, "the problem", tab.until("A newcomer").Problem, "")
}
