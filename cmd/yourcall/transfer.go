package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/report"
	"github.com/yourcall-mcp/yourcall/state/text"
	"github.com/yourcall-mcp/yourcall/web"
)

func (a *app) exportCommand() *cobra.Command {
	formats := []string{"md", "json", "html"}
	var format, output string
	var names []string
	cmd := &cobra.Command{
		Use:   "export",
		Short: "Print the session as Markdown, JSON or HTML",
		Long: "Print the session, with its archived threads and without what is staged. JSON imports again whole.\n" +
			"HTML is one file that works offline, and prints to PDF from a browser.\n" +
			"With --output, Markdown gets its images in a folder beside it, so that both can be committed.",
		Example: "  yourcall export --output docs/review.md\n  yourcall export --format html --ids T1,T4 > design.html",
		Args: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("ids") { // As in --ids T1 T4.
				return nil
			}
			return cobra.NoArgs(cmd, args)
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			if named := formatName(strings.TrimPrefix(filepath.Ext(output), ".")); !cmd.Flags().Changed("format") && slices.Contains(formats, named) {
				format = named
			}
			if format = formatName(format); !slices.Contains(formats, format) {
				return usagef("--format must be md, json or html, not %q.", format)
			}
			given := strings.ReplaceAll(strings.Join(append(names, args...), " "), ",", " ")
			ref, ids, err := a.threadsOfOneSession(strings.Fields(given))
			if err != nil {
				return err
			}
			e, err := a.store.Export(ref, ids...)
			if err != nil {
				return err
			}
			if output != "" && output != "-" {
				return a.exportTo(output, e, format)
			}
			data, err := a.renderExport(e, format)
			if err == nil {
				_, err = os.Stdout.Write(data)
			}
			if err == nil && format == "md" && len(e.Assets) > 0 {
				warn("Its images are links into your home. To commit it with them, run `yourcall export --output FILE`.")
			}
			return err
		},
	}
	cmd.Flags().StringVar(&format, "format", "md", "`md`, json or html")
	cmd.Flags().StringVarP(&output, "output", "o", "", "write this `file`, in the format that its name gives")
	cmd.Flags().StringSliceVar(&names, "ids", nil, "only these `threads`, such as T1,T4")
	cmd.Flag("ids").NoOptDefVal = ","                                                                                 // The ids may follow as arguments, and none means all.
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp)) // The flag is there.
	return cmd
}

// formatName returns the value of a --format as the commands spell it.
func formatName(given string) string {
	return strings.Replace(strings.ToLower(given), "markdown", "md", 1)
}

// exportTo writes an export's files, with the permissions of any other in a project.
func (a *app) exportTo(path string, e *state.Export, format string) error {
	if info, err := os.Stat(path); err == nil && info.IsDir() || strings.HasSuffix(path, "/") {
		return usagef("%s is a folder. Give --output a file, such as %s.", path, filepath.Join(path, "review."+format))
	}
	dir, name := filepath.Split(path)
	files, err := a.exportFiles(e, name, format)
	if err != nil {
		return err
	}
	for file, data := range files {
		file = filepath.Join(dir, file)
		if err := cmp.Or(os.MkdirAll(filepath.Dir(file), 0o777), os.WriteFile(file, data, 0o666)); err != nil {
			return fmt.Errorf("The export was not written: %w. Check the path, and the disk's space and permissions.", err)
		}
	}
	if len(files) > 1 {
		path += ", and its images in " + report.ImageFolder(path)
	}
	fmt.Printf("Wrote %s.\n", text.OneLine(path))
	return nil
}

// exportFiles returns the file of that name and, for Markdown, its images.
func (a *app) exportFiles(e *state.Export, name, format string) (map[string][]byte, error) {
	if format == "md" {
		return report.MarkdownFiles(e, name), nil
	}
	data, err := a.renderExport(e, format)
	return map[string][]byte{name: data}, err
}

func (a *app) renderExport(e *state.Export, format string) ([]byte, error) {
	data, offline, err := web.Export(a.store, e, format)
	if err == nil && !offline {
		warn("This build lacks Mermaid, Tailwind or daisyUI, so the page loads them from a CDN. A release, or a build by `make`, works offline.")
	}
	return data, err
}

// threadsOfOneSession reads ids. Those that name no session are in that of the first.
func (a *app) threadsOfOneSession(given []string) (ref state.Ref, ids []state.ThreadID, err error) {
	ref, err = a.existingSession()
	for i, id := range given {
		at, misread := a.store.Locate(ref, id)
		switch {
		case errors.Is(misread, state.ErrInvalid):
			return ref, nil, usageError{misread}
		case misread != nil:
			return ref, nil, misread
		case i > 0 && at.Session.ID != ref.ID:
			return ref, nil, usagef("An export is of one session, and these ids are in %s and %s.", ref.ID, at.Session.ID)
		case at.Elsewhere:
			ref, err = at.Session, nil
		}
		ids = append(ids, at.Thread)
	}
	return ref, ids, err
}

func (a *app) importCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "import FILE",
		Short:   "Add an export, another session or an old board to this session",
		Example: "  yourcall import review.json",
		Long: "Add threads and notes to this session. It replaces nothing, and adds nothing twice.\n" +
			"FILE is a JSON export or a board of mcp-session-threads; - is standard input.\n" +
			"In its place you can give a session's id or name, or a board's id.",
		Args: cobra.ExactArgs(1),
		RunE: inSession(a.session, func(ref state.Ref, args []string) error {
			in, err := a.importSource(ref.Project, args[0])
			if err != nil {
				return err
			}
			imported, err := a.store.Import(ref, in)
			if err == nil {
				say("%s", imported)
			}
			return err
		}),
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

func (a *app) backupCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "backup",
		Short:   "Write a dated copy of the session, and print its path",
		Example: "  yourcall backup",
		Long:    "Write a dated copy of the session, and print its path. `yourcall import` reads it.\nUnlike an export, it has every reviewed file whole.",
		Args:    cobra.NoArgs,
		RunE: inSession(a.existingSession, func(ref state.Ref, _ []string) error {
			path, err := a.store.Backup(ref)
			if err == nil {
				say("%s", path)
			}
			return err
		}),
	}
}
