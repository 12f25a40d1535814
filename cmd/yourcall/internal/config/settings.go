// Package config reads the settings: each from a flag, else from the
// environment, else from config.toml in the home.
//
// Start at [Load]. A new setting is a field of [Settings] and a row in its table.
package config

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/home"
	"github.com/yourcall-mcp/yourcall/state/keys"
	"github.com/yourcall-mcp/yourcall/state/lists"
	"github.com/yourcall-mcp/yourcall/state/repo"
	"github.com/yourcall-mcp/yourcall/web"
)

// Settings holds the value of every setting. docs/commands.md says what each means.
type Settings struct {
	// Problems are the mistakes in the environment and config.toml. None stops a command.
	Problems []string

	Home, Dir, Session, Label string
	Host                      string
	Port                      int
	Pane, Web, Theme, Watch   string
	MarkdownStyle             string
	PaneCommand               string
	PaneSide, PaneSize        string
	PaneFocus, FocusBack      bool
	Mouse, Bell               bool
	AlertCommand              string
	SavedReplies              []string
	Builtin                   string
	Inject                    bool
	WaitSeconds, ReadSeconds  int
	Tools                     []string
	BoardsDir                 string
	// Bindings are the table [keys], which only config.toml has.
	Bindings keys.Map
}

// setting is one row of the table below. Its key is its name in config.toml; in
// the environment it is YOURCALL_KEY, and a command's flag of that name sets it too.
type setting struct {
	key string
	// set takes a string from anywhere, or any TOML value.
	set func(value any) error
}

func (s *Settings) table() []setting {
	return []setting{
		{"dir", into(&s.Dir, "", asText)},
		{"session", into(&s.Session, "", asText)},
		{"label", into(&s.Label, "", asText)},
		{"host", into(&s.Host, "127.0.0.1", asText)},
		{"port", into(&s.Port, web.DefaultPort, between(0, 65535))},
		{"pane", wordInto(&s.Pane, "auto", "off")},
		{"web", wordInto(&s.Web, "auto", "off")},
		{"theme", wordInto(&s.Theme, "auto", "dark", "light")},
		{"markdown_style", into(&s.MarkdownStyle, "", asText)},
		{"watch", wordInto(&s.Watch, "auto", "poll")},
		{"pane_command", into(&s.PaneCommand, "", asText)},
		{"pane_side", wordInto(&s.PaneSide, "auto", "right", "left", "below", "above")},
		{"pane_size", into(&s.PaneSize, "", asSize)},
		{"pane_focus", into(&s.PaneFocus, false, asBool)},
		{"focus_back", into(&s.FocusBack, true, asBool)},
		{"mouse", into(&s.Mouse, false, asBool)},
		{"bell", into(&s.Bell, true, asBool)},
		{"alert_command", into(&s.AlertCommand, "", asText)},
		{"saved_replies", into(&s.SavedReplies, nil, asList)},
		{"builtin", wordInto(&s.Builtin, "auto", "all", "off")},
		{"read_seconds", into(&s.ReadSeconds, 1, between(1, 8))}, // A client ends a hook after ten.
		{"inject", into(&s.Inject, false, asBool)},
		{"wait_seconds", into(&s.WaitSeconds, 0, between(0, 24*60*60))},
		{"tools", into(&s.Tools, nil, asToolSets)},
		{"boards_dir", into(&s.BoardsDir, "~/.session-threads/boards", asText)},
	}
}

// Keys returns the name of every setting.
func Keys() []string {
	return lists.Map(new(Settings).table(), func(row setting) string { return row.key })
}

// FlagError is a flag whose value its setting cannot take.
type FlagError struct{ error }

// Load reads every setting. flags holds the flags that were given, by name, "home" among them.
func Load(flags map[string]string) (Settings, error) {
	s := Settings{Bindings: keys.Map{}}
	var err error
	s.Home, err = expandPath(cmp.Or(flags["home"], os.Getenv("YOURCALL_HOME"), home.Default))
	if err != nil {
		return s, err
	}
	table := s.table()
	s.Problems = readFile(home.Dir(s.Home).Config(), table, s.Bindings)
	for _, row := range table {
		if name, value := environment(row.key); value != "" {
			if err := row.set(value); err != nil {
				s.Problems = append(s.Problems, fmt.Sprintf("%s %v, so it is ignored.", name, err))
			}
		}
		if value, given := flags[row.key]; given {
			if err := row.set(value); err != nil {
				return s, FlagError{fmt.Errorf("--%s %w.", row.key, err)}
			}
		}
	}
	s.BoardsDir, _ = expandPath(s.BoardsDir) // Without HOME there are no old boards to find.
	// A pane may start in another directory. No built-in style has these in its name.
	if path, err := expandPath(s.MarkdownStyle); err == nil && strings.ContainsAny(s.MarkdownStyle, "./") {
		s.MarkdownStyle = path
	}
	if s.Dir != "" {
		s.Dir, err = expandPath(s.Dir)
	}
	return s, err
}

// IsDefaultHome reports whether a command finds the home at dir without being told.
func IsDefaultHome(dir string) bool {
	usual, err := expandPath(home.Default)
	return err == nil && dir == usual
}

func expandPath(path string) (string, error) {
	path, err := repo.ExpandHome(path)
	if err != nil {
		return "", errors.New("HOME is not set. Set it, or set YOURCALL_HOME.")
	}
	return filepath.Abs(path)
}

// environment returns a setting's variable and its value. The variables of
// mcp-session-threads stand in for ours, so that a client's configuration for
// that server needs only a new command.
func environment(key string) (name, value string) {
	name = "YOURCALL_" + strings.ToUpper(key)
	if value = os.Getenv(name); value != "" {
		return name, value
	}
	if key == "markdown_style" { // As in glow and gh.
		return "GLAMOUR_STYLE", os.Getenv("GLAMOUR_STYLE")
	}
	old := map[string]string{"label": "LABEL", "port": "PORT", "host": "HOST", "boards_dir": "DATA_DIR"}[key]
	// A board's key is the project's directory, unless it was set to a name.
	if key == "dir" || key == "session" {
		board := os.Getenv("SESSION_THREADS_BOARD_KEY")
		if info, err := os.Stat(board); (err == nil && info.IsDir() && filepath.IsAbs(board)) == (key == "dir") {
			old = "BOARD_KEY"
		}
	}
	if old == "" {
		return name, ""
	}
	return "SESSION_THREADS_" + old, os.Getenv("SESSION_THREADS_" + old)
}
