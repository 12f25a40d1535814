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

func failure(err error) result { return func(m *model) { m.complain(err) } }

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
	store, session, at, text, oneLine := m.Store, m.snap.ID, w.place, w.text, w.oneLine
	m.cmds = append(m.cmds, func() tea.Msg {
		path, err := lend(store, session, at, text)
		if err != nil {
			return w.edited("", text, fmt.Errorf("The editor's file cannot be written: %w. Check the disk's space.", err))
		}
		return tea.ExecProcess(editorCommand(path, 0), func(failed error) tea.Msg {
			data, err := os.ReadFile(path)
			after := field{oneLine: oneLine}
			switch {
			case err != nil || failed != nil && string(data) == text:
				return w.edited(path, text, editorFailed(cmp.Or(failed, err)))
			case !after.insert(editedText(data)):
				return w.edited("", text, fmt.Errorf("The text is over the limit of 256 KiB. It is in %s.", path))
			}
			return w.edited(path, after.text, nil)
		})()
	})
}

// edited takes up the editor's text, and then removes its file, if one is named.
func (w *writing) edited(path, text string, err error) result {
	return func(m *model) {
		defer m.release()
		if w.set(text); err != nil {
			m.complain(err)
		}
		m.saveText()
		m.enqueue(job{then: func(m *model, _ *state.Outcome) {
			if path != "" && m.unsaved == nil {
				m.later(func() result { _ = os.RemoveAll(filepath.Dir(path)); return nil }) // A leftover file harms nothing.
			}
		}})
	}
}

func (m *model) openBrowser() {
	if m.OpenBrowser == nil {
		m.say("There is no browser view here.")
		return
	}
	open, ref, id := m.OpenBrowser, m.snap.Ref, m.threads.cursor
	m.say("Opening the browser…")
	m.report(func() (string, error) { return open(ref, id) })
}

// report runs work off the key path, and shows its line or its error.
func (m *model) report(work func() (line string, err error)) {
	m.later(func() result {
		line, err := work()
		if err != nil {
			return failure(err)
		}
		return func(m *model) { m.say("%s", line) }
	})
}

// copy uses OSC 52, which reaches the person's own clipboard through SSH.
func (m *model) copy(what, text string) {
	m.cmds = append(m.cmds, tea.SetClipboard(cleanLines(text)))
	m.say("Copied %s.", what)
	if os.Getenv("TMUX") != "" {
		m.later(func() result {
			// By default tmux ignores a program's OSC 52, but sends its own for a buffer.
			cmd := exec.Command("tmux", "load-buffer", "-w", "-")
			cmd.Stdin = strings.NewReader(cleanLines(text))
			_ = cmd.Run() // An older tmux leaves only the first way.
			return nil
		})
	}
}

func (m *model) copyThread(t *state.Thread) {
	parts := []string{fmt.Sprintf("%s %s", t.ID, t.Title)}
	if t.Location != "" {
		parts[0] += "\n" + t.Location
	}
	if t.Body != "" {
		parts = append(parts, t.Body)
	}
	for i, o := range t.Options {
		parts = append(parts, strings.TrimSpace(fmt.Sprintf("%d. %s\n%s", i+1, o.Label, o.Description)))
	}
	for _, message := range t.Messages {
		if message.Text != "" {
			parts = append(parts, fmt.Sprintf("%s: %s", message.By, message.Text))
		}
	}
	m.copy(string(t.ID), strings.Join(parts, "\n\n"))
}
