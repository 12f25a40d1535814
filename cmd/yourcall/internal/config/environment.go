package config

import (
	"os"
	"path/filepath"
	"strings"
)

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
