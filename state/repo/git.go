package repo

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/yourcall-mcp/yourcall/state/text"
)

// gitSettings override the user's, which could start other programs, write the
// index, or change what a patch holds and how it is spelled.
var gitSettings = []string{
	"core.fsmonitor=false", "core.quotePath=false", "diff.autoRefreshIndex=false", "diff.relative=false",
	"diff.suppressBlankEmpty=false", "i18n.logOutputEncoding=UTF-8", "log.showRoot=true", "log.showSignature=false",
}

// patchOptions do the same for the settings that only an option can override. A command that prints a patch takes them.
var patchOptions = []string{
	"--no-color", "--no-ext-diff", "--no-textconv", "--src-prefix=a/", "--dst-prefix=b/", "--unified=3",
	"--inter-hunk-context=0", "--diff-algorithm=myers", "--find-renames", "--submodule=short",
	"--ignore-submodules=none", "-O" + os.DevNull,
}

// gitEnvironment keeps git from taking locks, from asking or fetching, and from reading a path as a pattern.
var gitEnvironment = []string{
	"GIT_OPTIONAL_LOCKS=0", "GIT_TERMINAL_PROMPT=0", "GIT_NO_LAZY_FETCH=1", "GIT_LITERAL_PATHSPECS=1",
}

// gitCommand is one run of git, which only reads.
type gitCommand struct {
	dir string
	// args are our own: the subcommand and its options.
	args []string
	// revisions may come from an agent. Git takes none for an option or a path.
	revisions []string
	maxBytes  int
	maxTime   time.Duration
}

// gitRefusal is the first line of what git said when it exited with an error.
type gitRefusal string

func (r gitRefusal) Error() string { return "git: " + string(r) }

// errOutputCut comes with the first maxBytes of an output that is longer.
var errOutputCut = errors.New("git's output is too long")

// run returns what git printed.
func (c gitCommand) run() (string, error) {
	const maxComplaint = 4 << 10
	args := []string{"--no-pager", "-C", c.dir}
	for _, setting := range gitSettings {
		args = append(args, "-c", setting)
	}
	args = slices.Concat(args, c.args, []string{"--end-of-options"}, c.revisions, []string{"--"})

	ctx, stop := context.WithTimeout(context.Background(), c.maxTime)
	defer stop()
	stdout := &limitedBuffer{limit: c.maxBytes, onFull: stop}
	stderr := &limitedBuffer{limit: maxComplaint}
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Env = append(slices.DeleteFunc(os.Environ(), steersGit), gitEnvironment...)
	cmd.Stdout = stdout
	cmd.Stderr = stderr
	cmd.WaitDelay = time.Second // A child of git's may hold the pipes open.
	err := cmd.Run()

	var exit *exec.ExitError
	switch {
	case stdout.full:
		return stdout.kept.String(), errOutputCut
	case err == nil:
		return stdout.kept.String(), nil
	case ctx.Err() != nil:
		return "", fmt.Errorf("git did not finish within %v. Try again.", c.maxTime)
	case errors.As(err, &exit):
		cause, _, _ := strings.Cut(strings.TrimPrefix(stderr.kept.String(), "fatal: "), "\n")
		return "", gitRefusal(text.OneLine(cause))
	}
	return "", fmt.Errorf("git cannot be run (%w). Install git.", err)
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
	b.kept.Write(p[:min(len(p), room)])
	if len(p) > room {
		b.full = true
		if b.onFull != nil {
			b.onFull()
		}
	}
	return len(p), nil
}
