package web

import (
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/lists"
	"github.com/yourcall-mcp/yourcall/state/present"
)

// indexView is what the list of sessions shows.
type indexView struct {
	Title        string
	Turn         state.Side
	Open, Closed []sessionEntry
	// Waits counts the threads that wait in the inbox, and Older the sessions that are left out.
	Waits, Older int
	Keys         pageKeys
}

// sessionEntry is a session on the index or in the picker.
type sessionEntry struct {
	state.Listing
	// Called tells it from the others.
	Called, Branch     string
	Current, Abandoned bool
	Need               present.Need
	// Waits counts its threads that wait for the person.
	Waits      int
	repository string
}

// mostQuiet is how many open sessions with nothing waiting, and how many closed ones, the index starts with.
const mostQuiet = 20

func (s *server) indexView(all bool) indexView {
	v := indexView{Title: "yourcall"}
	quiet := map[bool]int{}
	list := s.store.WithPrompts(s.store.List(true))
	shown := slices.DeleteFunc(slices.Clone(list), func(l state.Listing) bool {
		open := l.Closed.IsZero()
		if all || present.Waits(l)+l.Drafts > 0 || l.Error != "" {
			return false
		}
		quiet[open]++
		return quiet[open] > mostQuiet
	})
	v.Older = len(list) - len(shown)
	status := present.Status{Turn: present.ReadyToCheck}
	for _, e := range s.entries(shown, "") {
		if e.Closed.IsZero() {
			v.Open = append(v.Open, e)
		} else {
			v.Closed = append(v.Closed, e)
		}
		if e.Waits > 0 {
			v.Waits += e.Waits
			status.Unanswered += e.Unanswered + e.Turns
			status.Prompting += e.Prompting
			status.ToCheck += e.ToCheck()
		}
	}
	if status.Calling() > 0 {
		status.Turn = present.YourTurn
	}
	if v.Waits > 0 {
		v.Title, v.Turn = tabTitle(v.Title, status)
	}
	return v
}

// pickerEntries returns all the open sessions only while the picker is open. Until then the page needs those that need the person.
func (s *server) pickerEntries(sc screen, all bool) []sessionEntry {
	current := sc.ID
	if sc.Inbox != nil {
		current = ""
	}
	list := lists.Where(s.sessions(), func(l state.Listing) bool { return all || sc.Inbox == nil && (present.Waits(l) > 0 || l.ID == current) })
	return s.entries(list, current)
}

// entries puts the sessions that need the person first, and among each kind a repository's together.
func (s *server) entries(list []state.Listing, current string) []sessionEntry {
	var needing, others []sessionEntry
	names, abandoned := s.store.ListedNames(list), s.store.Abandoned()
	places := map[string]state.Whereabouts{}
	for _, l := range list {
		if _, known := places[l.Project]; !known && l.Error == "" {
			places[l.Project] = s.store.Whereabouts(l.Project)
		}
		place := places[l.Project]
		e := sessionEntry{Listing: l, Called: names[l.ID], Current: l.ID == current, Abandoned: abandoned(l), repository: place.Repository}
		e.Summary, e.Need = present.Brief(l.Summary), present.NeedOf(l)
		if !e.Abandoned {
			e.Waits = present.Waits(l)
		}
		if name, ok := strings.CutSuffix(e.Called, " ("+place.Branch+")"); ok || l.Closed.IsZero() && !place.Worktree {
			e.Called, e.Branch = name, place.Branch
		}
		if e.Waits > 0 {
			needing = besideItsKin(needing, e)
		} else {
			others = besideItsKin(others, e)
		}
	}
	return slices.Concat(needing, others)
}

// besideItsKin adds e after the last entry of its repository, or else at the end.
func besideItsKin(list []sessionEntry, e sessionEntry) []sessionEntry {
	for i := len(list); i > 0; i-- {
		if list[i-1].repository == e.repository {
			return slices.Insert(list, i, e)
		}
	}
	return append(list, e)
}
