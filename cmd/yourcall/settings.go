package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/yourcall-mcp/yourcall/mcp"
	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/web"
)

// settings come from a flag, then the environment, then config.toml.
type settings struct {
	loaded bool
	// problems are the mistakes in the environment and config.toml. None stops a command.
	problems []string

	home, dir, sessionName, label string
	host                          string
	port                          int
	pane, web, theme, watch       string
	paneSide, paneSize            string
	paneFocus, focusBack          bool
	mouse, bell                   bool
	alertCommand                  string
	savedReplies                  []string
	inject                        bool
	waitSeconds                   int
	tools                         []string
	boardsDir                     string
}

// setting is one row of the table below. Its key is its name in config.toml; in
// the environment it is YOURCALL_KEY, and a command's flag of that name sets it too.
type setting struct {
	key string
	// set takes a string from anywhere, or any TOML value.
	set func(value any) error
}

func (s *settings) table() []setting {
	return []setting{
		{"dir", textInto(&s.dir, "")},
		{"session", textInto(&s.sessionName, "")},
		{"label", textInto(&s.label, "")},
		{"host", textInto(&s.host, "127.0.0.1")},
		{"port", numberInto(&s.port, web.DefaultPort, 65535)},
		{"pane", wordInto(&s.pane, "auto", "off")},
		{"web", wordInto(&s.web, "auto", "off")},
		{"theme", wordInto(&s.theme, "auto", "dark", "light")},
		{"watch", wordInto(&s.watch, "auto", "poll")},
		{"pane_side", wordInto(&s.paneSide, "auto", "right", "left", "below", "above")},
		{"pane_size", sizeInto(&s.paneSize)},
		{"pane_focus", boolInto(&s.paneFocus, false)},
		{"focus_back", boolInto(&s.focusBack, true)},
		{"mouse", boolInto(&s.mouse, false)},
		{"bell", boolInto(&s.bell, true)},
		{"alert_command", textInto(&s.alertCommand, "")},
		{"saved_replies", listInto(&s.savedReplies)},
		{"inject", boolInto(&s.inject, false)},
		{"wait_seconds", numberInto(&s.waitSeconds, 0, 24*60*60)},
		{"tools", toolsInto(&s.tools)},
		{"boards_dir", textInto(&s.boardsDir, "~/.session-threads/boards")},
	}
}

func addSettingFlags(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.String("dir", "", "the project's `directory` (default: the current one)")
	flags.String("session", "", "a session's `name` or id (default: the project's own)")
	flags.String("home", "", "the `directory` for yourcall's files (default: ~/.yourcall)")
	flags.String("theme", "", "`auto`, dark or light")
}

// load settles every setting, and opens the store.
func (a *app) load(cmd *cobra.Command) error {
	a.loaded = true
	home := cmp.Or(cmd.Flag("home").Value.String(), os.Getenv("YOURCALL_HOME"), "~/.yourcall")
	if data := cmd.Flag("data"); data != nil {
		home = cmp.Or(data.Value.String(), home)
	}
	var err error
	if a.home, err = expandPath(home); err != nil {
		return err
	}
	table := a.table()
	a.problems = readConfig(filepath.Join(a.home, "config.toml"), table)
	for _, s := range table {
		if name, value := environment(s.key); value != "" {
			if err := s.set(value); err != nil {
				a.problems = append(a.problems, fmt.Sprintf("%s %v, so it is ignored.", name, err))
			}
		}
		if f := cmd.Flag(s.key); f != nil && f.Changed && f.Annotations[notASetting] == nil {
			if err := s.set(f.Value.String()); err != nil {
				return usagef("--%s %v.", s.key, err)
			}
		}
	}
	if a.dir != "" {
		if a.dir, err = expandPath(a.dir); err != nil {
			return err
		}
	}
	a.boardsDir, _ = expandPath(a.boardsDir) // Without HOME there are no old boards to find.
	if cmd.Annotations[quiet] == "" {
		for _, problem := range a.problems {
			warn(problem)
		}
	}
	a.store = state.NewStore(a.home)
	if a.watch == "poll" {
		a.store.PollOnly()
	}
	return nil
}

const (
	// notASetting annotates a flag that only shares its name with a setting.
	notASetting = "not-a-setting"
	// quiet annotates a command that prints no warning about the settings.
	quiet = "quiet"
)

// expandPath makes path absolute. It expands ~ itself, because an MCP client's
// configuration reaches the server without passing a shell.
func expandPath(path string) (string, error) {
	if path == "~" || strings.HasPrefix(path, "~/") {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", errors.New("HOME is not set. Set it, or set YOURCALL_HOME.")
		}
		path = home + path[1:]
	}
	return filepath.Abs(path)
}

// Each of the functions below sets the default, and returns the setter.

func textInto(into *string, initial string) func(any) error {
	*into = initial
	return func(value any) error {
		text, ok := value.(string)
		if !ok {
			return errors.New("must be text in quotes")
		}
		*into = text
		return nil
	}
}

func wordInto(into *string, words ...string) func(any) error {
	*into = words[0]
	return func(value any) error {
		word := spelled(value)
		if on, ok := truth(word); ok && slices.Contains(words, "off") {
			word = map[bool]string{true: "auto", false: "off"}[on]
		}
		if !slices.Contains(words, word) {
			return fmt.Errorf("must be one of %s, not %q", strings.Join(words, ", "), word)
		}
		*into = word
		return nil
	}
}

func numberInto(into *int, initial, most int) func(any) error {
	*into = initial
	return func(value any) error {
		n, err := strconv.Atoi(spelled(value))
		if err != nil || n < 0 || n > most {
			return fmt.Errorf("must be a whole number from 0 to %d, not %q", most, spelled(value))
		}
		*into = n
		return nil
	}
}

func sizeInto(into *string) func(any) error {
	return func(value any) error {
		digits, percent := strings.CutSuffix(spelled(value), "%")
		if n, err := strconv.ParseUint(digits, 10, 16); err != nil || n == 0 || percent && n > 99 {
			return fmt.Errorf(`must be a number of cells or a share such as "40%%", not %q`, spelled(value))
		}
		*into = spelled(value)
		return nil
	}
}

func boolInto(into *bool, initial bool) func(any) error {
	*into = initial
	return func(value any) error {
		on, ok := truth(spelled(value))
		if !ok {
			return fmt.Errorf("must be true or false, not %q", spelled(value))
		}
		*into = on
		return nil
	}
}

func listInto(into *[]string) func(any) error {
	return func(value any) error {
		items, isList := value.([]any)
		if !isList {
			items = []any{value}
		}
		list := make([]string, len(items))
		for i, item := range items {
			var ok bool
			if list[i], ok = item.(string); !ok {
				return errors.New(`must be a list of texts, such as ["Add a test"]`)
			}
		}
		*into = list
		return nil
	}
}

func toolsInto(into *[]string) func(any) error {
	return func(value any) error {
		sets, err := mcp.ParseToolSets(strings.NewReplacer("[", "", "]", "", `"`, "").Replace(spelled(value))) // Lists come spelled [a b] or [a," b"].
		if err == nil {
			*into = sets
		}
		return err
	}
}

func spelled(value any) string { return strings.ToLower(strings.TrimSpace(fmt.Sprint(value))) }

func truth(word string) (on, ok bool) {
	on = slices.Contains([]string{"true", "yes", "on", "1"}, word)
	return on, on || slices.Contains([]string{"false", "no", "off", "0"}, word)
}
