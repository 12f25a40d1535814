package repo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/yourcall-mcp/yourcall/state/internal/refusal"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// gitSettings override the user's, which could start other programs, write the
// index, or change what a patch holds and how it is spelled.
var gitSettings = []string{
	"core.quotePath=false", "diff.autoRefreshIndex=false", "diff.relative=false",
	"diff.suppressBlankEmpty=false", "i18n.logOutputEncoding=UTF-8", "log.showRoot=true", "log.showSignature=false",
	"core.safecrlf=false", "core.bigFileThreshold=512m", "diff.renameLimit=1000", "diff.indentHeuristic=true",
}

// patchOptions do the same for the settings that only an option can override. A command that prints a patch takes them.
var patchOptions = []string{
	"--no-color", "--no-ext-diff", "--no-textconv", "--src-prefix=a/", "--dst-prefix=b/", "--unified=3",
	"--inter-hunk-context=0", "--diff-algorithm=myers", "--find-renames", "--submodule=short",
	"--ignore-submodules=none", "-O" + os.DevNull,
}

// gitEnvironment keeps git from taking locks, from asking or fetching, from
// reading a path as a pattern, and from translating what it says.
var gitEnvironment = []string{
	"GIT_OPTIONAL_LOCKS=0", "GIT_TERMINAL_PROMPT=0", "GIT_NO_LAZY_FETCH=1", "GIT_LITERAL_PATHSPECS=1", "LANGUAGE=C",
}

// gitCommand is one run of git. It writes nothing in a repository of the person's.
type gitCommand struct {
	dir string
	// settings and environment are added to gitSettings and gitEnvironment.
	settings, environment []string
	// input is git's standard input.
	input string
	// args are our own: the subcommand and its options.
	args []string
	// revisions may come from an agent. Git takes none for an option or a path.
	revisions []string
	maxBytes  int
	maxTime   time.Duration
	// expected, if set, is about how many bytes git will print.
	expected int
	// until, if set, takes the place of maxTime. All that git has started is then ended with it.
	until time.Time
}

// query returns a command with limits that only a git in trouble reaches.
func query(dir string, args ...string) gitCommand {
	return gitCommand{dir: dir, args: args, maxBytes: 64 << 20, maxTime: 30 * time.Second}
}

// line returns the one line that git prints about those revisions.
func (c gitCommand) line(revisions ...string) (string, error) {
	c.revisions = revisions
	out, err := c.run()
	return strings.TrimSuffix(out, "\n"), err
}

// gitRefusal is the cause that git gave when it exited with an error.
type gitRefusal string

// errGitSaysNo is an exit with an error but no cause, which is how git answers that it found nothing.
const errGitSaysNo = gitRefusal("")

func (r gitRefusal) Error() string { return "git: " + string(r) }

// ErrLate is for reading that has not ended by [Scope.Until].
var ErrLate = errors.New("git took too long")

// errOutputCut comes with the first maxBytes of an output that is longer.
var errOutputCut = errors.New("git's output is too long")

// run returns what git printed.
func (c gitCommand) run() (string, error) {
	out, _, err := c.runWithWarnings()
	return out, err
}

func (c gitCommand) runWithWarnings() (out, warnings string, err error) {
	const maxComplaint = 16 << 10
	args := []string{"--no-pager", "-C", c.dir}
	for _, setting := range slices.Concat(gitSettings, c.hookSettings(), c.settings) {
		args = append(args, "-c", setting)
	}
	args = append(args, c.args...)
	if len(c.revisions) > 0 {
		args = slices.Concat(args, []string{"--end-of-options"}, c.revisions, []string{"--"})
	}

	ctx, stop := context.WithDeadline(context.Background(), cmp.Or(c.until, time.Now().Add(c.maxTime)))
	defer stop()
	stdout := &limitedBuffer{limit: c.maxBytes, onFull: stop}
	stdout.kept.Grow(min(c.expected, c.maxBytes))
	stderr := &limitedBuffer{limit: maxComplaint}
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Env = slices.Concat(slices.DeleteFunc(os.Environ(), steersGit), gitEnvironment, c.environment)
	if c.input != "" {
		cmd.Stdin = strings.NewReader(c.input)
	}
	cmd.Stdout = stdout
	cmd.Stderr = stderr
	cmd.WaitDelay = time.Second // A child of git's may hold the pipes open.
	if !c.until.IsZero() {
		cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
		cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	}
	err = cmd.Run()

	var exit *exec.ExitError
	switch {
	case stdout.full:
		return stdout.kept.String(), "", errOutputCut
	case err == nil:
		return stdout.kept.String(), stderr.kept.String(), nil
	case ctx.Err() != nil && !c.until.IsZero():
		return "", "", ErrLate
	case ctx.Err() != nil:
		return "", "", fmt.Errorf("git did not finish within %v. Try again.", c.maxTime)
	case errors.As(err, &exit):
		return "", "", gitRefusal(firstCause(stderr.kept.String()))
	}
	return "", "", refusal.New(refusal.ErrRefused, "git cannot be run (%v). Install git.", err)
}

// firstCause passes over the warnings that may come before it.
func firstCause(complaint string) string {
	for line := range strings.Lines(complaint) {
		if !strings.HasPrefix(line, "warning: ") && !strings.HasPrefix(line, "hint: ") {
			return text.OneLine(strings.TrimPrefix(strings.TrimPrefix(line, "fatal: "), "error: "))
		}
	}
	return ""
}

// explained turns what git said about a repository into a sentence. Other errors are sentences already.
func explained(root string, err error) error {
	_, refused := errors.AsType[gitRefusal](err)
	if refused {
		if err := distrusted(root); err != nil {
			return err
		}
	}
	if refused || errors.Is(err, errOutputCut) {
		return refusal.New(refusal.ErrRefused,
			"The repository %s cannot be read (%v). Run `git status` there to see what to repair.", clipPath(root), err)
	}
	return err
}

// steersGit reports whether an entry of the environment could turn git to another
// repository or program, as those do that a git hook inherits. The user's
// configuration is still found, since it says which directories are safe.
func steersGit(entry string) bool {
	needed := strings.HasPrefix(entry, "GIT_CONFIG_") || strings.HasPrefix(entry, "GIT_EXEC_PATH=")
	return strings.HasPrefix(entry, "GIT_") && !needed
}

// limitedBuffer keeps the first bytes that are written to it, and drops the rest.
type limitedBuffer struct {
	limit  int
	onFull func()
	kept   strings.Builder
	full   bool
}

func (b *limitedBuffer) Write(p []byte) (int, error) {
	room := b.limit - b.kept.Len()
	b.kept.Grow(min(len(p), room)) // It doubles, where Write alone would copy a long patch many times over.
	b.kept.Write(p[:min(len(p), room)])
	if len(p) > room {
		b.full = true
		if b.onFull != nil {
			b.onFull()
		}
	}
	return len(p), nil
}
