package web

import (
	"context"
	"errors"
	"hash/maphash"
	"net/http"
	"reflect"
	"slices"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/body"
	"github.com/yourcall-mcp/yourcall/state/present"
)

// view is what a tab is looking at. The tab sends it whole whenever it changes.
type view struct {
	// Seq comes back with the update that first shows this view.
	Seq    int            `json:"seq"`
	Thread state.ThreadID `json:"thread"`
	Filter string         `json:"filter"`
	// Inbox is set on that page, where Session is Thread's, and Hidden if the tab is out of sight.
	Inbox   bool   `json:"inbox"`
	Session string `json:"session"`
	Hidden  bool   `json:"hidden"`
	// All asks for every session, on the index or in the picker.
	All bool `json:"all"`
	// Follow moves to the first thread shown if the filter hides Thread.
	Follow bool `json:"follow"`
	// Comment is the key of the comment that is open, even if it is still empty.
	Comment string `json:"comment"`
	// Sending is set while the send screen is open, and Only is the key of the one draft that it has, if any.
	Sending bool   `json:"sending"`
	Only    string `json:"only"`
	// Question is set if the screen has just that comment of the draft, by its key.
	Question string `json:"question"`
	// Seen is Thread's revision on screen. A review stays at it until Take is raised, and while Pointing so does any text.
	Seen     int  `json:"seen"`
	Take     int  `json:"take"`
	Pointing bool `json:"pointing"`
	// Known is the last [decided.Seen], for a new connection to go on from.
	Known int      `json:"known"`
	Saw   sighting `json:"saw"`
	// Bulk is set while the menu of Answer all is open.
	Bulk bool `json:"bulk"`
	// Whole shows all of a review in place of what changed, and Split shows diffs side by side.
	Whole bool `json:"whole"`
	Split bool `json:"split"`
	// LastTurn shows of an agent's changes only those of its last turn.
	LastTurn bool `json:"lastTurn"`
	// Folded and More are what the person has done to files, by their blocks' ids: folded or
	// unfolded them, and asked for more of their lines.
	Folded map[string]bool        `json:"folded"`
	More   map[string][]body.Span `json:"more"`
	// Near has the keys of the files that are near the window, which alone are drawn. While it is nil the first ones are.
	Near []string `json:"near"`
	// Closed are the folded directories of the tree of files, spelt by [pathInPage], and FileFilter narrows that.
	Closed     []string `json:"closed"`
	FileFilter string   `json:"fileFilter"`
	// Search is the text to look for in the diff.
	Search string `json:"search"`
	// Decisions is set on the page of the project's decisions.
	Decisions bool `json:"decisions"`
}

// update is what has changed for one tab.
type update struct {
	Seq     int            `json:"seq"`
	Version string         `json:"version"`
	Title   string         `json:"title"`
	Turn    state.Side     `json:"turn"`
	Session string         `json:"session,omitempty"`
	Thread  state.ThreadID `json:"thread"`
	Clock   int            `json:"clock"`
	// Decided is set if any of that has changed.
	Decided *decided `json:"decided,omitempty"`
	// Problem says why the session cannot be shown just now.
	Problem string `json:"problem,omitempty"`
	// Regions and Rows are elements that take the place of those with the same ids.
	Regions []string `json:"regions,omitempty"`
	Rows    []string `json:"rows,omitempty"`
	// Lanes is the order of the rows, if that has changed.
	Lanes [][]string `json:"lanes,omitempty"`
	// Blocks fill the elements with the same ids. Comments are boxes, and Spots says where all of them go, if that has changed.
	Blocks   []string `json:"blocks,omitempty"`
	Comments []string `json:"comments,omitempty"`
	Spots    []spot   `json:"spots,omitzero"`
	// Found is set if what the search finds has changed.
	Found *found `json:"found,omitempty"`
}

// tab is one connected page, and what it has been sent.
type tab struct {
	// session is "" on the index and in the inbox.
	session    string
	woken      chan struct{}
	drawn      atomic.Pointer[state.Snapshot]
	drawnInbox atomic.Pointer[drawnInbox]
	// unfinished is set while there is more to draw, though the session may be the same.
	unfinished atomic.Bool

	view     view
	last     update
	seed     maphash.Seed
	regions  map[string]uint64
	rows     map[string]row
	lanes    [][]string
	blocks   map[string]string
	comments map[string]commentView
	spots    []spot
	found    *found
	reading  reading
	bulk     present.Bulk
	decided  *decided
	// leave ends the tab's counting as an open view of its project.
	leave func()
}

func (t *tab) wake() {
	select {
	case t.woken <- struct{}{}:
	default:
	}
}

func (t *tab) drawAgain() {
	t.unfinished.Store(true)
	t.wake()
}

// live is a websocket and not an event stream, of which a browser allows six to a host.
func (s *server) live(w http.ResponseWriter, r *http.Request) error {
	s.sockets.Add(1)
	defer s.sockets.Done()
	conn, err := websocket.Accept(w, r, nil)
	if err != nil {
		return nil //nolint:nilerr // Accept has answered.
	}
	defer func() { _ = conn.CloseNow() }()
	conn.SetReadLimit(state.MaxText)
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	views := make(chan view)
	go func() {
		defer cancel()
		for {
			var v view
			if wsjson.Read(ctx, conn, &v) != nil {
				return
			}
			select {
			case views <- v:
			case <-ctx.Done():
			}
		}
	}()
	t := &tab{session: r.URL.Query().Get("session"), woken: make(chan struct{}, 1), seed: maphash.MakeSeed(), regions: map[string]uint64{}}
	t.reading.again = t.drawAgain
	t.reading.drift = s.store.Texts.WatchDrift(t.drawAgain)
	defer t.reading.drift.Close()
	select {
	case t.view = <-views:
		s.follow(ctx, conn, t, views)
	case <-ctx.Done():
	}
	return nil
}

// follow keeps a tab up to date until it goes.
func (s *server) follow(ctx context.Context, conn *websocket.Conn, t *tab, views <-chan view) {
	s.tabs.add(t)
	MarkUsed(s.store)
	defer func() {
		s.tabs.remove(t)
		if t.leave != nil {
			t.leave()
		}
		MarkUsed(s.store)
	}()
	// A tab behind a dead tunnel must not go on counting as an open view.
	pings := time.NewTicker(time.Minute)
	defer pings.Stop()
	patiently := func(do func(context.Context) error) bool {
		limited, cancel := context.WithTimeout(ctx, 30*time.Second)
		defer cancel()
		return do(limited) == nil
	}
	for {
		if u, news := s.updateFor(t); news && !patiently(func(c context.Context) error { return wsjson.Write(c, conn, u) }) {
			return
		}
		select {
		case t.view = <-views:
		case <-t.woken:
		case <-pings.C:
			go func() {
				if !patiently(conn.Ping) {
					_ = conn.CloseNow()
				}
			}()
		case <-ctx.Done():
			return
		}
	}
}

// updateFor draws what the tab is looking at, and returns whatever of it the tab lacks.
func (s *server) updateFor(t *tab) (u update, news bool) {
	u = update{Seq: t.view.Seq, Version: staticVersion(), Title: t.last.Title, Thread: t.view.Thread}
	if err := s.draw(t, &u); err != nil {
		t.drawn.Store(nil)
		u.Problem = err.Error()
	}
	last := t.last
	news = len(u.Regions)+len(u.Rows)+len(u.Lanes)+len(u.Blocks)+len(u.Comments) > 0 || u.Spots != nil || u.Found != nil || u.Decided != nil || last.Version == "" ||
		u.Seq != last.Seq || u.Title != last.Title || u.Problem != last.Problem || u.Clock != last.Clock
	t.last = update{Seq: u.Seq, Version: u.Version, Title: u.Title, Problem: u.Problem, Clock: u.Clock}
	if news {
		s.tabs.markBusy()
	}
	return u, news
}

func (s *server) draw(t *tab, u *update) error {
	if t.view.Inbox {
		return s.drawInbox(t, u)
	}
	if t.session == "" {
		index := s.indexView(t.view.All)
		u.Title, u.Turn = index.Title, index.Turn
		return t.drawRegions(u, index, "index")
	}
	ref, err := s.find(t.session)
	if err != nil {
		return err
	}
	snap, err := s.store.Load(ref)
	if err != nil {
		return err
	}
	if t.view.Decisions {
		return s.drawDecisions(t, u, snap)
	}
	before := t.drawn.Swap(snap)
	if t.leave == nil {
		t.leave, _ = s.store.AddViewer(state.Browser, ref.Project) // Without it an agent opens one view too many.
	}
	unfinished := t.unfinished.Swap(false)
	if !unfinished && before != nil && before.Session == snap.Session && before.Drafts == snap.Drafts && sameTurns(before.Agents, snap.Agents) && t.last.Seq == t.view.Seq {
		// Each call of an agent, and each change in another session, touches only the top bar.
		bar := s.barView(screen{Snapshot: snap}, t.view)
		u.Title, u.Turn, u.Clock = bar.Title, bar.Turn, draftClock(snap)
		return t.drawRegions(u, bar, "status", "sessions", "elsewhere")
	}
	return s.drawScreen(t, u, screen{Snapshot: snap})
}

func (s *server) drawScreen(t *tab, u *update, sc screen) error {
	texts := new(blocks)
	page := s.sessionView(sc, t.view, &t.reading, &t.bulk, texts)
	if page.Thread != nil {
		t.view.Thread, t.view.Follow = page.Thread.ID, false
	} else {
		t.reading.drift.Close()
	}
	u.Title, u.Turn, u.Clock = page.Title, page.Turn, draftClock(sc.Snapshot)
	u.Session, u.Thread = sc.ID, t.view.Thread
	if !reflect.DeepEqual(&page.Decided, t.decided) {
		t.decided = new(page.Decided)
		u.Decided = t.decided
	}
	t.drawBlocks(u, texts)
	t.drawFound(u, page.Thread)
	return errors.Join(t.drawRows(u, page), t.drawComments(u, page.Thread),
		t.drawRegions(u, page, "status", "summary", "bulk", "list-end", "thread", "notes", "sending", "ask", "marks", "sessions", "elsewhere"))
}

func (t *tab) drawRegions(u *update, data any, names ...string) error {
	for _, name := range names {
		html, err := render(name, data)
		if err != nil {
			return err
		}
		if sum := maphash.String(t.seed, html); sum != t.regions[name] {
			t.regions[name] = sum
			u.Regions = append(u.Regions, html)
		}
	}
	return nil
}

// drawRows draws only the rows that differ: a thousand would take longer than a post may.
func (t *tab) drawRows(u *update, page *sessionView) error {
	rows := make(map[string]row, len(t.rows))
	lanes := make([][]string, len(page.Lanes))
	for i, lane := range page.Lanes {
		lanes[i] = make([]string, len(lane.Rows))
		for j, r := range lane.Rows {
			lanes[i][j], rows[r.Key] = r.Key, r
			if t.rows[r.Key] == r {
				continue
			}
			html, err := render("row", r)
			if err != nil {
				return err
			}
			u.Rows = append(u.Rows, html)
		}
	}
	if !slices.EqualFunc(lanes, t.lanes, slices.Equal) {
		u.Lanes = lanes
	}
	t.rows, t.lanes = rows, lanes
	return nil
}
