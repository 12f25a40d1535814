package mcp

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/lists"
	"github.com/yourcall-mcp/yourcall/state/text"
)

func manageSession() tool {
	return tool{
		name: "manage_session",
		about: "A session is a list of threads; each project has a default one. show opens the user's view. " +
			"use switches to a named session, new or closed. close archives one. import adds a session or a file to this one. export and backup write a file.",
		fields: []field{
			{name: "action", kind: str, required: true, enum: []string{"show", "list", "use", "close", "import", "export", "backup"}},
			{name: "name", kind: str, about: "A session's name or id; for import, also a path"},
			{name: "format", kind: str, enum: []string{"md", "json", "html"}},
		},
		run: runManageSession,
	}
}

func runManageSession(c *call) (reply, error) {
	action, name := c.args.text("action"), strings.TrimSpace(c.args.text("name"))
	switch {
	case action == "list":
		return reply{text: c.listSessions()}, nil
	case action == "use" && name == "":
		return reply{}, errors.New(`use needs a name: a new one, one that list gives, or "default".`)
	case action == "use":
		return c.useSession(name)
	case action == "import":
		return c.importFrom(name)
	}
	session, err := c.knownSession(name)
	if err != nil {
		return reply{}, err
	}
	switch action {
	case "close":
		return c.closeSession(session)
	case "export":
		return c.export(session.Ref, cmp.Or(c.args.text("format"), "md"))
	case "backup":
		return c.backup(session.Ref)
	}
	_, how, address := c.Summon(c.terminal, session, nil)
	c.addressOnce(session, address) // It was asked for, so it is given in any case.
	return reply{text: text.JoinLines("Session "+sessionLine(session.Listing()), line(how+" "+address))}, nil
}

// useSession switches to a session, and reopens it if it is closed.
func (c *call) useSession(name string) (reply, error) {
	ref, err := c.findSession(name)
	if err == nil {
		err = c.Store.ReopenSession(ref)
	}
	if err != nil {
		return reply{}, err
	}
	c.agent.Use(ref)
	session, err := c.agent.Read(ref)
	if err != nil {
		return reply{}, err
	}
	return reply{text: "Using " + sessionLine(session.Listing())}, nil
}

// knownSession reads a session that exists, or else is the current one.
func (c *call) knownSession(name string) (*state.Session, error) {
	ref, err := c.findSession(name)
	if err != nil {
		return nil, err
	}
	session, err := c.agent.Read(ref)
	if err == nil && !session.Exists() && ref.ID != c.agent.Current().ID {
		return nil, fmt.Errorf("There is no session %q. Valid ones: %s.", excerpt(name), c.sessionIDs())
	}
	return session, err
}

// findSession returns the session that a name or an id means, or for "" the current one.
func (c *call) findSession(name string) (state.Ref, error) {
	if current := c.agent.Current(); name == "" || name == current.ID {
		return current, nil
	}
	ref, err := c.Store.Find(c.Session.Project, name)
	if ref.ID == c.Session.ID {
		ref = c.Session
	}
	return ref, err
}

func (c *call) closeSession(session *state.Session) (reply, error) {
	if err := c.Store.CloseSession(session.Ref); err != nil {
		return reply{}, err
	}
	answer := fmt.Sprintf("Closed %s. It is in the archive; use reopens it.", session.ID)
	if session.ID == c.agent.Current().ID && session.ID != c.Session.ID {
		c.agent.Use(c.Session)
		answer += " Now using " + c.Session.ID + "."
	}
	return reply{text: answer}, nil
}

// sessions returns every session, this project's first.
func (c *call) sessions() []state.Listing {
	list := c.Store.List(true)
	rank := func(l state.Listing) int { return map[bool]int{true: 0, false: 1}[l.Project == c.Session.Project] }
	slices.SortStableFunc(list, func(a, b state.Listing) int { return rank(a) - rank(b) })
	return list
}

func (c *call) sessionIDs() string {
	ids := lists.Map(c.sessions(), func(l state.Listing) string { return l.ID })
	return capped(slices.Insert(ids, 0, "default"), 600)
}

func (c *call) listSessions() string {
	const most = 60
	list := c.sessions()
	if len(list) == 0 {
		return "There are no sessions yet. The first post makes one."
	}
	var lines []string
	for _, l := range list[:min(most, len(list))] {
		entry := sessionLine(l)
		if l.ID == c.agent.Current().ID {
			entry += " (current)"
		}
		lines = append(lines, entry)
	}
	if len(list) > most {
		lines = append(lines, fmt.Sprintf("And %d more, which `yourcall list` shows.", len(list)-most))
	}
	return strings.Join(lines, "\n")
}

func sessionLine(l state.Listing) string {
	if l.Error != "" {
		return l.ID + ": " + line(l.Error)
	}
	closed := ""
	if !l.Closed.IsZero() {
		closed = "closed; "
	}
	return fmt.Sprintf("%s '%s' in %s: %s%d unanswered, %d waiting, %d deferred, %d resolved.",
		l.ID, line(l.Title()), line(l.Project), closed, l.Unanswered, l.Waiting, l.Deferred, l.Resolved)
}
