package host

import (
	"crypto/rand"
	"errors"
	"slices"
	"strings"
)

// The reasons that [Type] types nothing.
var (
	errNotTmux       = errors.New("it does not run in tmux")
	errNotForeground = errors.New("another program has its pane")
	errPlaceUnknown  = errors.New("its terminal is not known")
	errNotPlain      = errors.New("the line is more than plain words and ids")
)

// Type puts a line, without Enter, before the client that started the server
// with that process id, or before the [Terminal] with it. Keys can answer a prompt or run in a
// shell, so it takes only plain words, and only while that client is the one who would read them.
func Type(server int, line string) error {
	if strings.ContainsFunc(line, func(r rune) bool {
		return !strings.ContainsRune("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789 []._,/-", r)
	}) {
		return errNotPlain
	}
	f := lineage(server)
	if slices.ContainsFunc(f, process.isDaemon) {
		return errPlaceUnknown
	}
	p, _ := locate(f)
	t, ok := p.(tmuxPane)
	// In a home shared with a container, the id may be some other process's here.
	if !ok || !slices.Contains(f[0].args, "mcp") && !f[0].showsConversations() {
		return errNotTmux
	}
	if !f.readsKeysOf(inspect(t.pid)) {
		return errNotForeground
	}
	// As a paste, where the program takes pastes: a dialog then does not read "1" or "y" as its answer.
	buffer := "yourcall-" + rand.Text()
	line = " " + line // The person may have left a word half typed.
	_, err := t.run("set-buffer", "-b", buffer, "--", line, ";", "paste-buffer", "-p", "-d", "-b", buffer, "-t", t.id)
	return err
}

// readsKeysOf reports whether the server's client is in the foreground of the terminal that root runs in.
func (f family) readsKeysOf(root process) bool {
	// The server may have a process group of its own, so its launchers count too.
	inFront := slices.ContainsFunc(f[:1+len(f.launchers())], func(p process) bool {
		return p.terminal != 0 && p.terminal == root.terminal && p.group == root.foreground && !p.stopped && !p.isPrompt()
	})
	// A client opens the person's editor without giving it a group of its own.
	return inFront && !slices.ContainsFunc(programsIn(root.foreground), takesKeys)
}

// programsIn returns the names of the programs in a process group.
func programsIn(group int) []string {
	var names []string
	for p, program := range processes {
		if p.group == group {
			names = append(names, program)
		}
	}
	return names
}

func takesKeys(program string) bool {
	name, _, _ := strings.Cut(strings.ToLower(program), ".") // Debian's is vim.basic.
	return strings.HasPrefix(name, "emacs") ||
		slices.Contains([]string{"editor", "vi", "vim", "nvim", "nano", "pico", "micro", "hx", "helix", "kak", "joe", "mg", "ed", "less", "more", "pager", "sudo"}, name)
}
