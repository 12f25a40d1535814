package desktop

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/term"

	"github.com/yourcall-mcp/yourcall/tui/internal/mode"
)

// EditorCommand runs the person's editor. The setting is theirs and may hold
// arguments, so a shell reads it; the path is an agent's, so the shell never does.
func EditorCommand(path string, line int) *exec.Cmd {
	editor := cmp.Or(strings.TrimSpace(os.Getenv("VISUAL")), strings.TrimSpace(os.Getenv("EDITOR")), "vi")
	args := []string{path}
	if at := strconv.Itoa(line); line > 0 {
		switch filepath.Base(strings.Trim(strings.Fields(editor)[0], `"'`)) {
		case "code", "code-insiders", "codium", "cursor", "windsurf":
			args = []string{"--goto", path + ":" + at}
		case "subl", "zed", "hx", "helix":
			args = []string{path + ":" + at}
		case "idea", "goland", "pycharm", "webstorm", "mate":
			args = []string{"--line", at, path}
		default:
			args = []string{"+" + at, path}
		}
	}
	cmd := exec.Command("/bin/sh", append([]string{"-c", editor + ` "$@"`, "sh"}, args...)...)
	if term.IsTerminal(os.Stdin.Fd()) {
		cmd.Stdin = os.Stdin // The terminal itself, and not a pipe from the pane's reader.
	}
	return cmd
}

// EditorFailed says what to do about an editor that failed.
func EditorFailed(err error) error {
	return fmt.Errorf("The editor failed (%w). Check VISUAL and EDITOR.", err)
}

// OpenFile opens the editor at the path and the line that find returns off the key path, and then does edited.
func OpenFile(project string, find func() (path string, line int, err error), edited mode.Action) mode.Action {
	return mode.Later(func() mode.Action {
		path, line, err := find()
		if err != nil {
			return err
		}
		whole := path
		if !filepath.IsAbs(path) {
			whole = filepath.Join(project, path)
		}
		if _, err := os.Stat(whole); err != nil {
			return fmt.Errorf("%s is no longer there.", path)
		}
		cmd := EditorCommand(whole, line)
		cmd.Dir = project
		return tea.ExecProcess(cmd, func(err error) tea.Msg {
			if err != nil {
				return mode.Result{Action: EditorFailed(err)}
			}
			return mode.Result{Action: edited}
		})
	})
}
