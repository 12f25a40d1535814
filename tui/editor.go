package tui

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

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/repo"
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
	project := m.snap.Project
	m.cmds = append(m.cmds, func() tea.Msg {
		e, err := repo.ReadExcerpt(project, t.Location)
		if err != nil {
			return failure(err)
		}
		cmd := editorCommand(filepath.Join(project, e.Path), e.From)
		cmd.Dir = project
		return tea.ExecProcess(cmd, func(err error) tea.Msg {
			if err != nil {
				return failure(editorFailed(err))
			}
			return result(func(m *model) { m.docs.expire() })
		})()
	})
}

// openEditor hands the text to the person's editor. The file is removed only
// once its text is in the draft.
func (w *writing) openEditor(m *model) {
	m.saveText()
	m.waiting = true
	store, oneLine := m.Store, w.oneLine
	file := editorFile{Session: m.snap.ID, Thread: w.thread, Anchor: w.anchor, Jotting: w.jotting, From: w.text}
	m.cmds = append(m.cmds, func() tea.Msg {
		editing, err := store.BeginEditing(file.From, file)
		if err != nil {
			return w.edited(nil, file.From, fmt.Errorf("The editor's file cannot be written: %w. Check the disk's space.", err))
		}
		return tea.ExecProcess(editorCommand(editing.Path(), 0), func(failed error) tea.Msg {
			data, err := os.ReadFile(editing.Path())
			if err != nil || failed != nil && string(data) == file.From {
				return w.edited(editing, file.From, editorFailed(cmp.Or(failed, err)))
			}
			after := field{oneLine: oneLine}
			saved, err := savedText(editing.Path(), data)
			if err == nil && !after.insert(saved) {
				err = fmt.Errorf("The text is over the limit of 256 KiB. It is in %s.", editing.Path())
			}
			if err != nil {
				_ = editing.Release() // The lock ends with the pane in any case.
				return w.edited(nil, file.From, err)
			}
			return w.edited(editing, after.text, nil)
		})()
	})
}

// edited takes up the editor's text, and then removes its file, if one is given.
func (w *writing) edited(editing *state.Editing, text string, err error) result {
	return func(m *model) {
		defer m.release()
		w.set(text)
		if err != nil {
			m.complain(err)
		}
		m.saveText()
		if editing == nil {
			return
		}
		m.enqueue(job{then: func(m *model, _ *state.Outcome) {
			finish := editing.Remove
			if m.unsaved != nil {
				finish = editing.Release
			}
			m.later(func() result {
				_ = finish() // A leftover file harms nothing.
				return nil
			})
		}})
	}
}
