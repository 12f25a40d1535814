package mcp

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/repo"
	"github.com/yourcall-mcp/yourcall/state/report"
	"github.com/yourcall-mcp/yourcall/state/text"
)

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
	f, _, err := repo.OpenRegular(open, path, 0)
	if errors.Is(err, state.ErrInvalid) {
		return nil, fmt.Errorf("%s is not a file. Give the path of a JSON export or of a board.", path)
	} else if err != nil {
		return nil, err
	}
	defer f.Close()
	return state.ParseImport(f.Name(), f)
}

// export writes a file, since a result could not hold a large one, and also quotes a small one.
func (c *call) export(ref state.Ref, format string) (reply, error) {
	e, err := c.Store.Export(ref)
	if err != nil {
		return reply{}, err
	}
	name := ref.ID + "." + format
	files, err := c.ExportFiles(e, name, format)
	if err != nil {
		return reply{}, err
	}
	for file, data := range files {
		if err := state.WriteFile(filepath.Join(c.Store.Paths().Exports(), file), data, 0o600); err != nil {
			return reply{}, fmt.Errorf("The export was not written: %w. Check the disk's space and permissions.", err)
		}
	}
	path, data := c.Store.Paths().Exports(name), files[name]
	said := "Exported to " + line(path)
	if len(files) > 1 {
		said += "\nIts images are in " + line(report.ImageFolder(path)) + ". To commit it, copy that folder beside it."
	}
	if len(data) < maxAnswer && format != "html" {
		if whole := text.JoinLines(said, quote(strings.TrimSuffix(string(data), "\n"))); len(whole) < maxAnswer {
			said = whole
		}
	}
	return reply{text: said}, nil
}

func (c *call) backup(ref state.Ref) (reply, error) {
	path, err := c.Store.Backup(ref)
	return reply{text: "Backed up to " + line(path)}, err
}
