package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"time"

	"github.com/yourcall-mcp/yourcall/state/text"
)

const maxCommitDiff = 512 << 10

// commitDiff returns a commit's subject and diff, for the views. The name comes
// from an agent, so it can be nothing but a commit, and runs no diff program.
func commitDiff(project, commit string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	git := exec.CommandContext(ctx, "git", "-C", project, "-c", "core.quotePath=false", "show", "--no-color", "--no-ext-diff", "--no-textconv",
		"--no-show-signature", "--first-parent", "--format=%h %s", "--end-of-options", commit+"^{commit}", "--")
	var stderr bytes.Buffer
	git.Stderr = &stderr
	stdout, err := git.StdoutPipe()
	if err == nil {
		err = git.Start()
	}
	if err != nil {
		return "", errors.New("git cannot be run, so the commit cannot be shown. Install git.")
	}
	diff, _ := io.ReadAll(io.LimitReader(stdout, maxCommitDiff+1)) // Wait reports what went wrong.
	if len(diff) > maxCommitDiff {
		cancel()
		_ = git.Wait()
		return fmt.Sprintf("%s\n… The rest is too long to show. Run `git show %s`.\n", diff[:bytes.LastIndexByte(diff, '\n')+1], commit), nil
	}
	if git.Wait() != nil {
		cause, _, _ := strings.Cut(strings.TrimPrefix(stderr.String(), "fatal: "), "\n")
		return "", fmt.Errorf("The commit %s is not in this project (git: %s).", commit, text.OneLine(cause))
	}
	return string(diff), nil
}
