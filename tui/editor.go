package tui

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/term"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/editing"
	"github.com/yourcall-mcp/yourcall/state/repo"
	"github.com/yourcall-mcp/yourcall/tui/internal/field"
	"github.com/yourcall-mcp/yourcall/tui/internal/queue"
)

// editorCommand runs the person's editor. The setting is theirs and may hold
// arguments, so a shell reads it; the path is an agent's, so the shell never does.
func editorCommand(path string, line int) *exec.Cmd {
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

func editorFailed(err error) error {
	return fmt.Errorf("The editor failed (%w). Check VISUAL and EDITOR.", err)
}

// openLocation opens the editor at the thread's code.
func (m *model) openLocation(t *state.Thread) {
	if t.Location == "" {
		m.say("%s has no location.", t.ID)
		return
	}
	store, project := m.Store, m.snap.Project
	m.openFile(func() (string, int, error) {
		src := store.Texts.Source(project, t, state.InLocation)
		if src.Path == "" {
			return "", 0, errors.New(src.Note)
		}
		if len(src.Named) == 0 {
			return src.Path, 1, nil
		}
		return src.Path, src.Named[0].First, nil
	})
}

// openFileUnder opens the editor at the line under the cursor.
func (m *model) openFileUnder(t *state.Thread) {
	at, project := m.reading.under(), m.snap.Project
	root := t.Review.Root
	if at.In == state.InFix {
		root = t.Repository
	}
	src := m.reading.page.Source(at.In)
	if src == nil || at.Path == "" {
		m.say("This text is in no file.")
		return
	}
	m.openFile(func() (string, int, error) {
		if src.Diff == nil {
			return at.Path, at.Line, nil
		}
		// A patch may have come from anywhere, so its paths must lead into the work tree.
		path, err := repo.Roots{Project: cmp.Or(root, project)}.Find(at.Path)
		return path, at.Line, err
	})
}

// openFile opens the editor at the path and the line that find returns off the key path.
func (m *model) openFile(find func() (path string, line int, err error)) {
	project := m.snap.Project
	m.cmds = append(m.cmds, func() tea.Msg {
		path, line, err := find()
		if err != nil {
			return failure(err)
		}
		whole := path
		if !filepath.IsAbs(path) {
			whole = filepath.Join(project, path)
		}
		if _, err := os.Stat(whole); err != nil {
			return failure(fmt.Errorf("%s is no longer there.", path))
		}
		cmd := editorCommand(whole, line)
		cmd.Dir = project
		return tea.ExecProcess(cmd, func(err error) tea.Msg {
			if err != nil {
				return failure(editorFailed(err))
			}
			return result(func(m *model) { m.pages.Expire() })
		})()
	})
}

// openEditor hands the text to the person's editor. The file is removed only
// once its text is in the draft.
func (w *writing) openEditor(m *model) {
	m.saveText()
	m.waiting = true
	store, oneLine := m.Store, w.OneLine
	file := editorFile{Session: m.snap.ID, Thread: w.Thread, Anchor: w.Anchor, Jotting: w.Jotting, From: w.Text}
	m.cmds = append(m.cmds, func() tea.Msg {
		held, err := editing.Begin(store.Paths(), file.From, file)
		if err != nil {
			return w.edited(nil, file.From, fmt.Errorf("The editor's file cannot be written: %w. Check the disk's space.", err))
		}
		return tea.ExecProcess(editorCommand(held.Path(), 0), func(failed error) tea.Msg {
			data, err := os.ReadFile(held.Path())
			if err != nil || failed != nil && string(data) == file.From {
				return w.edited(held, file.From, editorFailed(cmp.Or(failed, err)))
			}
			after := field.Field{OneLine: oneLine}
			saved, err := savedText(held.Path(), data)
			if err == nil && !after.Insert(saved) {
				err = fmt.Errorf("The text is over the limit of 256 KiB. It is in %s.", held.Path())
			}
			if err != nil {
				_ = held.Release() // The lock ends with the pane in any case.
				return w.edited(nil, file.From, err)
			}
			return w.edited(held, after.Text, nil)
		})()
	})
}

// edited takes up the editor's text, and then removes its file, if one is given.
func (w *writing) edited(held *editing.Text, text string, err error) result {
	return func(m *model) {
		defer m.release()
		w.Set(text)
		if err != nil {
			m.complain(err)
		}
		m.saveText()
		if held == nil {
			return
		}
		m.enqueue(queue.Job{Then: func(_ *state.Outcome) {
			finish := held.Remove
			if m.unsaved != nil {
				finish = held.Release
			}
			m.later(func() result {
				_ = finish() // A leftover file harms nothing.
				return nil
			})
		}})
	}
}
