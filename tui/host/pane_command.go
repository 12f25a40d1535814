package host

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/yourcall-mcp/yourcall/state/lists"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// commandPatience leaves a hook, which its client ends after ten seconds, time for the other ways.
const commandPatience = 5 * time.Second

// OpenWith has a shell command of the person's own open the pane, in dir. The command learns what
// to run only from its environment, so no path becomes code. It may run for as long as its window does.
func OpenWith(script, dir string, s Split) error {
	// A pipe would break when this process ends, and take the window with it.
	output, err := os.CreateTemp("", "yourcall-pane")
	if err != nil {
		return fmt.Errorf("pane_command could not start: %w", err)
	}
	defer output.Close()
	_ = os.Remove(output.Name()) // At worst a small file stays.

	f := lineage(cmp.Or(s.Beside, os.Getpid()))
	line := strings.Join(lists.Map(s.under(f.preferences()), text.ShellWord), " ")
	cmd := exec.Command("/bin/sh", "-c", script)
	cmd.Dir, cmd.Env = dir, append(f.environment(), "YOURCALL_COMMAND="+line, "YOURCALL_DIR="+dir)
	cmd.Stdout, cmd.Stderr = output, output
	exited, err := StartDetached(cmd)
	if err != nil {
		return fmt.Errorf("pane_command could not start: %w", err)
	}

	var ended bool
	var failure error
	hasFailed := func() bool {
		if len(exited) > 0 {
			ended, failure = true, <-exited
		}
		return failure != nil
	}
	if s.await(commandPatience, hasFailed) == nil {
		return nil
	}
	why := fmt.Sprintf("pane_command ran, but no pane appeared in %d seconds", commandPatience/time.Second)
	if hasFailed() {
		why = fmt.Sprintf("pane_command failed with %v", failure)
	} else if !ended {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) // Or its pane might come later, as a second one.
	}
	if said := lastWords(output); said != "" {
		why += ": " + said
	}
	return errors.New(why)
}

// StartDetached starts cmd in a session of its own, where no signal for this
// process's terminal reaches it. The channel receives when it exits.
func StartDetached(cmd *exec.Cmd) (exited chan error, err error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	exited = make(chan error, 1)
	go func() { exited <- cmd.Wait() }()
	return exited, nil
}

// environment is the first process's, with what its client stripped: a terminal's
// own command finds the terminal by its variables. Those of a daemon are another terminal's.
func (f family) environment() []string {
	var env []string
	for _, p := range slices.Backward(f.launchers()) { // Of two values the later counts.
		if !p.isDaemon() {
			env = append(env, p.env...)
		}
	}
	return append(env, f[0].env...)
}

// lastWords returns the end of a command's output, as one line.
func lastWords(output *os.File) string {
	const most = 200
	size, _ := output.Seek(0, io.SeekCurrent) // What cannot be read is left unsaid.
	end, _ := io.ReadAll(io.NewSectionReader(output, max(0, size-most), most))
	return text.OneLine(string(end))
}
