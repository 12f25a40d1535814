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
	PaneSide, PaneSize        string
	PaneFocus, FocusBack      bool
	Mouse, Bell               bool
	AlertCommand              string
	SavedReplies              []string
	Builtin                   string
	Inject                    bool
	WaitSeconds               int
	Tools                     []string
	BoardsDir                 string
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
		{"dir", textInto(&s.Dir, "")},
		{"session", textInto(&s.Session, "")},
		{"label", textInto(&s.Label, "")},
		{"host", textInto(&s.Host, "127.0.0.1")},
		{"port", numberInto(&s.Port, web.DefaultPort, 65535)},
		{"pane", wordInto(&s.Pane, "auto", "off")},
		{"web", wordInto(&s.Web, "auto", "off")},
		{"theme", wordInto(&s.Theme, "auto", "dark", "light")},
		{"markdown_style", textInto(&s.MarkdownStyle, "")},
		{"watch", wordInto(&s.Watch, "auto", "poll")},
		{"pane_side", wordInto(&s.PaneSide, "auto", "right", "left", "below", "above")},
		{"pane_size", sizeInto(&s.PaneSize)},
		{"pane_focus", boolInto(&s.PaneFocus, false)},
		{"focus_back", boolInto(&s.FocusBack, true)},
		{"mouse", boolInto(&s.Mouse, false)},
		{"bell", boolInto(&s.Bell, true)},
		{"alert_command", textInto(&s.AlertCommand, "")},
		{"saved_replies", listInto(&s.SavedReplies)},
		{"builtin", wordInto(&s.Builtin, "auto", "all", "off")},
		{"inject", boolInto(&s.Inject, false)},
		{"wait_seconds", numberInto(&s.WaitSeconds, 0, 24*60*60)},
		{"tools", toolsInto(&s.Tools)},
		{"boards_dir", textInto(&s.BoardsDir, "~/.session-threads/boards")},
	}
}

// Keys returns the name of every setting.
func Keys() []string {
	var keys []string
	for _, row := range new(Settings).table() {
		keys = append(keys, row.key)
	}
	return keys
}

// FlagError is a flag whose value its setting cannot take.
type FlagError struct{ error }

// Load reads every setting. flags holds the flags that were given, by name, "home" among them.
func Load(flags map[string]string) (Settings, error) {
	var s Settings
	var err error
	s.Home, err = expandPath(cmp.Or(flags["home"], os.Getenv("YOURCALL_HOME"), home.Default))
	if err != nil {
		return s, err
	}
	table := s.table()
	s.Problems = readFile(home.Dir(s.Home).Config(), table)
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
