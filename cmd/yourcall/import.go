package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/yourcall-mcp/yourcall/state"
)

func (a *app) importCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "import FILE",
		Short:   "Add an export, another session or an old board to this session",
		Example: "  yourcall import review.json",
		Long: "Add threads and notes to this session. It replaces nothing, and adds nothing twice.\n" +
			"FILE is a JSON export or a board of mcp-session-threads; - is standard input.\n" +
			"In its place you can give a session's id or name, or a board's id.",
		Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			ref, err := a.session()
			if err != nil {
				return err
			}
			in, err := a.importSource(ref.Project, args[0])
			if err != nil {
				return err
			}
			imported, err := a.store.Import(ref, in)
			if err == nil {
				say("%s", imported)
			}
			return err
		},
	}
}

func (a *app) importSource(project, name string) (*state.Import, error) {
	if name == "-" {
		return state.ParseImport("The input", os.Stdin)
	}
	if info, err := os.Stat(name); err == nil && !info.IsDir() {
		return parseImportFile(name)
	}
	ref, err := a.store.Find(project, name)
	if err != nil {
		return nil, err
	}
	if e, err := a.store.Export(ref); err == nil {
		return e.Import(), nil
	} else if !errors.Is(err, state.ErrNotFound) {
		return nil, err
	}
	in, err := parseImportFile(filepath.Join(a.BoardsDir, filepath.Base(name)+".json"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("There is no file, session or board %q. `yourcall list` shows the sessions, and boards are looked for in %s.", name, a.BoardsDir)
	}
	return in, err
}

func parseImportFile(path string) (*state.Import, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return state.ParseImport(path, f)
}
