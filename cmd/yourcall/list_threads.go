package main

import (
	"fmt"
	"os"
	"text/tabwriter"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/text"
	"github.com/yourcall-mcp/yourcall/tui"
)

// foundThread is a thread with the session that it is in.
type foundThread struct {
	Session string `json:"session"`
	*state.Thread
}

// listThreads searches every session, or only the one that --session names.
func (a *app) listThreads(filterText string, asJSON bool) error {
	filter, err := state.ParseFilter(filterText)
	if err != nil {
		return usageError{err}
	}
	sessions := a.store.List(true)
	if a.Session != "" {
		ref, err := a.existingSession()
		if err != nil {
			return err
		}
		sessions = []state.Listing{{Ref: ref}}
	}
	found := []foundThread{}
	for _, l := range sessions {
		session, err := a.store.Read(l.Ref)
		if err == nil {
			session, err = a.store.Widen(session, filter)
		}
		if err != nil {
			warn(err.Error())
			continue
		}
		meant := filter.In(session)
		for _, t := range session.Threads {
			if meant.Match(t) {
				found = append(found, foundThread{l.ID, t})
			}
		}
	}
	if asJSON {
		return printJSON(found)
	} else if len(found) == 0 {
		say("No thread matches.")
		return nil
	}
	w := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	for _, f := range found {
		outcome, _ := f.Outcome()
		fmt.Fprintf(w, "%s/%s\t%s  (%s)\n", f.Session, f.ID, tui.Clean(text.OneLine(f.Title+" → "+outcome)), localMinute(f.Updated))
	}
	return w.Flush()
}
