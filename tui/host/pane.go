package host

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Split says how to open a pane.
type Split struct {
	// Command is the program and its arguments. It has at least two words, or tmux would hand it to a shell.
	Command []string
	// Side is right, left, below or above. Anything else picks by the room.
	Side string
	// Size is cells, a share such as 40%, or "" to pick by the room.
	Size  string
	Focus bool
	// Beside is the process whose pane is split, or 0 for this one.
	Beside int
	// Ready, if set, reports whether the command has started. [Open] waits for that, and fails if it never does.
	Ready func() bool
}

// pane is where a process runs, in one of the multiplexers.
type pane interface {
	// check returns what would keep split from working.
	check() error
	// split opens a pane beside this one, with env added to its environment.
	split(s Split, env []string) error
	// takeFocus moves the keyboard here if it is in from, and the two are side by side.
	takeFocus(from pane) bool
	// show brings this pane before the person, wherever they are.
	show() error
	// fill has this pane take its whole window or tab, and returns what undoes that. That is nil if it has all of it already.
	fill() (undo func(), err error)
}

// multiplexer is one kind. Its find reports whether a family knows of a pane in it.
type multiplexer struct {
	name string
	find func(family) (pane, bool)
}

// locate returns the pane that a process runs in. Variables are inherited
// through every layer, as with tmux inside kitty, so the multiplexer that is the
// nearest ancestor is asked first.
func locate(f family) (p pane, name string) {
	daemon := slices.IndexFunc(f, process.isDaemon)
	if daemon >= 0 {
		f = f[:daemon]
	}
	all := []multiplexer{{"tmux", findTmux}, {"Zellij", findZellij}, {"WezTerm", findWezTerm}, {"kitty", findKitty}}
	distance := func(m multiplexer) int {
		if i := slices.IndexFunc(f, func(p process) bool { return strings.HasPrefix(p.name(), strings.ToLower(m.name)) }); i >= 0 {
			return i
		}
		return len(f)
	}
	slices.SortStableFunc(all, func(a, b multiplexer) int { return distance(a) - distance(b) })
	// An editor keeps the variables of the terminal that it was started from, which is out of sight. So does a daemon.
	staleVariables := daemon >= 0 || f.getenv("VSCODE_PID") != "" || f.getenv("TERM_PROGRAM") == "vscode"
	for _, m := range all {
		if staleVariables && distance(m) == len(f) {
			break
		}
		if p, ok := m.find(f); ok {
			return p, m.name
		}
	}
	return nil, ""
}

// Multiplexer names the one that this process runs in, if any, and says what would keep a pane from opening in it.
func Multiplexer() (name string, err error) {
	p, name := locate(lineage(os.Getpid()))
	if p == nil {
		return "", nil
	}
	return name, p.check()
}

// Open runs the command in a new pane beside a process's. Outside a multiplexer it opens nothing, and that is no error.
func Open(s Split) (opened bool, err error) {
	f := lineage(cmp.Or(s.Beside, os.Getpid()))
	p, _ := locate(f)
	if p == nil {
		return false, nil
	}
	if err = p.split(s, f.preferences()); err == nil {
		err = s.await(splitPatience, func() bool { return false })
	}
	return err == nil, err
}

// preferences returns what the person's shell set for a pane. A new one gets the terminal's environment, which lacks it.
func (f family) preferences() []string {
	return variables(f.getenv, "VISUAL", "EDITOR", "BROWSER", "NO_COLOR")
}

const splitPatience = 10 * time.Second

// await waits for the command to be ready, unless its pane has ended.
func (s Split) await(patience time.Duration, ended func() bool) error {
	const askEvery = 250 * time.Millisecond
	began := time.Now()
	for asked := began; s.Ready != nil && !s.Ready(); time.Sleep(5 * time.Millisecond) {
		if time.Since(asked) < askEvery {
			continue
		}
		if time.Since(began) > patience || ended() {
			return fmt.Errorf("%s did not start in it", s.Command[0])
		}
		asked = time.Now()
	}
	return nil
}

// Focus hands the keyboard from this process's pane to that of the first of
// the others that runs beside it. If the person has gone elsewhere, it stays there.
func Focus(others []int) {
	own, _ := locate(lineage(os.Getpid()))
	if own == nil {
		return
	}
	for _, pid := range others {
		if p, _ := locate(lineage(pid)); p != nil && p.takeFocus(own) {
			return
		}
	}
}

// geometry gives the view 40 to 80 columns, and goes below where that would
// leave the agent fewer than 39. A width of 0 is not known.
func (s Split) geometry(width int) (side, size string) {
	const narrowest, widest = 40, 80
	if side = s.Side; !slices.Contains([]string{"right", "left", "below", "above"}, side) {
		if side = "right"; width > 0 && width < 2*narrowest {
			side = "below"
		}
	}
	switch {
	case side == "below", side == "above":
		return side, cmp.Or(s.Size, "60%")
	case width == 0:
		return side, cmp.Or(s.Size, "50%")
	}
	return side, cmp.Or(s.Size, strconv.Itoa(min(widest, width/2)))
}

// under returns the command, run with env, for a multiplexer that cannot set variables itself.
func (s Split) under(env []string) []string {
	if len(env) == 0 || strings.Contains(s.Command[0], "=") { // env would take such a path for a variable.
		return s.Command
	}
	return slices.Concat([]string{"/usr/bin/env"}, env, s.Command)
}

// remote is a multiplexer's own command.
type remote struct {
	program string
	args    []string
	env     []string
}

// remoteOf finds a program, and gives it the variables that the client may
// have stripped. An application's bundle is often not on the PATH, but it
// holds the program that the family descends from.
func (f family) remoteOf(program string, holder process, names ...string) remote {
	r := remote{program: program, env: append(os.Environ(), variables(holder.getenv, names...)...)}
	if _, err := exec.LookPath(program); err == nil {
		return r
	}
	dirs := filepath.SplitList(holder.getenv("PATH"))
	for _, p := range f {
		if strings.HasPrefix(p.name(), program) {
			dirs = append(dirs, filepath.Dir(p.args[0]))
		}
	}
	for _, dir := range dirs {
		if path, err := exec.LookPath(filepath.Join(dir, program)); err == nil && filepath.IsAbs(path) {
			r.program = path
			break
		}
	}
	return r
}

func (r remote) run(args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, r.program, slices.Concat(r.args, args)...)
	var stderr bytes.Buffer
	cmd.Env, cmd.Stderr, cmd.WaitDelay = r.env, &stderr, time.Second
	out, err := cmd.Output()
	if err != nil {
		said, _, _ := strings.Cut(strings.TrimSpace(stderr.String()), "\n")
		return "", fmt.Errorf("%s: %s", filepath.Base(r.program), cmp.Or(said, err.Error()))
	}
	return strings.TrimSpace(string(out)), nil
}

// Show takes the person to the pane that a process runs in. Its error says why it cannot.
func Show(pid int) error {
	f := lineage(pid)
	p, _ := locate(f)
	if p == nil && slices.ContainsFunc(f, process.isDaemon) {
		return errPlaceUnknown
	} else if p == nil {
		return errors.New("it runs in no terminal multiplexer")
	}
	return p.show()
}
