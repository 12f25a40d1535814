package mcp

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/repo"
	"github.com/yourcall-mcp/yourcall/state/report"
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
	_, how := c.Summon(session, nil)
	return reply{text: joinLines("Session "+sessionLine(session.Listing()), line(how))}, nil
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
	ids := []string{"default"}
	for _, l := range c.sessions() {
		ids = append(ids, l.ID)
	}
	return capped(ids, 600)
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

// importFrom adds a session, an old board or a file to the current session.
func (c *call) importFrom(name string) (reply, error) {
	in, err := c.source(name)
	if err != nil {
		return reply{}, err
	}
	imported, err := c.agent.Import(c.agent.Current(), in)
	if err != nil {
		return reply{}, err
	}
	applied := &state.Applied{Session: imported.Session}
	for _, t := range imported.Added {
		applied.Results = append(applied.Results, state.Result{Thread: t.ID, Asks: true})
	}
	return c.summon(reply{text: imported.String()}, false, applied), nil
}

func (c *call) source(name string) (*state.Import, error) {
	if name == "" {
		return nil, fmt.Errorf("Name what to import: a JSON file's path, a board's id, or one of the sessions %s.", c.sessionIDs())
	}
	ref, err := c.findSession(name)
	if err != nil {
		return nil, err
	}
	if e, err := c.Store.Export(ref); err == nil {
		return e.Import(), nil
	} else if !errors.Is(err, state.ErrNotFound) {
		return nil, err
	}
	in, err := c.oldBoard(name)
	if errors.Is(err, fs.ErrNotExist) {
		in, err = readImport(repo.PathFrom(c.Session.Project, name), os.OpenFile)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("There is no session or file %q, and no such board in %s. Valid sessions: %s.", excerpt(name), c.Boards, c.sessionIDs())
	}
	return in, err
}

// oldBoard reads the board with that id where mcp-session-threads left it.
func (c *call) oldBoard(id string) (*state.Import, error) {
	root, err := os.OpenRoot(c.Boards)
	if err != nil || id != filepath.Base(id) {
		return nil, fs.ErrNotExist
	}
	defer root.Close()
	return readImport(id+".json", root.OpenFile)
}

func readImport(path string, open func(string, int, fs.FileMode) (*os.File, error)) (*state.Import, error) {
	f, err := open(path, os.O_RDONLY|syscall.O_NONBLOCK, 0) // Non-blocking: it may be a FIFO.
	if err != nil {
		return nil, err
	}
	defer f.Close()
	if info, err := f.Stat(); err != nil || !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a file. Give the path of a JSON export or of a board.", f.Name())
	}
	return state.ParseImport(f.Name(), f)
}

// export writes a file, since a result could not hold a large one, and also quotes a small one.
func (c *call) export(ref state.Ref, format string) (reply, error) {
	name := ref.ID + "." + format
	files, err := c.exportFiles(ref, name, format)
	if err != nil {
		return reply{}, err
	}
	for file, data := range files {
		if err := state.WriteFile(filepath.Join(c.Store.Paths().Exports(), file), data, 0o600); err != nil {
			return reply{}, fmt.Errorf("The export was not written: %w. Check the disk's space and permissions.", err)
		}
	}
	path, data := c.Store.Paths().Exports(name), files[name]
	text := "Exported to " + line(path)
	if len(files) > 1 {
		text += "\nIts images are in " + line(report.ImageFolder(path)) + ". To commit it, copy that folder beside it."
	}
	if len(data) < maxAnswer && format != "html" {
		if whole := joinLines(text, quote(strings.TrimSuffix(string(data), "\n"))); len(whole) < maxAnswer {
			text = whole
		}
	}
	return reply{text: text}, nil
}

func (c *call) exportFiles(ref state.Ref, name, format string) (map[string][]byte, error) {
	if format != "md" {
		data, err := c.Export(ref, format)
		return map[string][]byte{name: data}, err
	}
	e, err := c.Store.Export(ref)
	if err != nil {
		return nil, err
	}
	return report.MarkdownFiles(e, name), nil
}

func (c *call) backup(ref state.Ref) (reply, error) {
	path, err := c.Store.Backup(ref)
	return reply{text: "Backed up to " + line(path)}, err
}
