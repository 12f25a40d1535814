package repo

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/yourcall-mcp/yourcall/state/internal/refusal"
	"github.com/yourcall-mcp/yourcall/state/text"
)

const (
	commitBytes = 512 << 10
	commitTime  = 10 * time.Second
)

// CommitDiff returns a commit's subject and its patch against its first parent.
// A patch that is too long to show is cut, and ends with a line that says so.
func CommitDiff(project, commit string) (string, error) {
	patch, err := gitCommand{
		dir:       project,
		args:      append([]string{"show", "--first-parent", "--format=%h %s"}, patchOptions...),
		revisions: []string{commit + "^{commit}"},
		maxBytes:  commitBytes,
		maxTime:   commitTime,
	}.run()
	var refused gitRefusal
	switch {
	case errors.Is(err, errOutputCut):
		return fmt.Sprintf("%s\n… The rest is too long to show. Run `git show %s`.\n", wholeHunks(patch), commit), nil
	case errors.As(err, &refused):
		return "", notShown(project, commit, err)
	}
	return patch, err
}

// Blob returns the content that a commit's patch names by that id, and whether git has it and it is within the limit.
func Blob(project, id string, limit int) (string, bool) {
	content, err := gitCommand{dir: project, args: []string{"cat-file", "--end-of-options", "blob", id}, maxBytes: limit, maxTime: commitTime}.run()
	return content, err == nil
}

// notShown says why git refused to show a commit.
func notShown(project, commit string, cause error) error {
	if workspace := jjWorkspace(project); workspace != "" {
		return refusal.New(refusal.ErrNotFound, "%s is a jj workspace, in which git cannot show the commit. Run `jj show %s` there.",
			clipPath(workspace), text.ShellWord(text.Clip(commit)))
	}
	if err := distrusted(project); err != nil {
		return err
	}
	return refusal.New(refusal.ErrNotFound, "The commit %s is not in this project (%v).", text.Clip(commit), cause)
}

// wholeHunks drops the hunk in which a patch was cut, since a part of one has no line
// numbers. If that hunk is most of the patch, it drops only the line that was cut.
func wholeHunks(patch string) string {
	end := max(strings.LastIndex(patch, "\n@@ "), strings.LastIndex(patch, "\ndiff --git "))
	if end < len(patch)/2 {
		end = strings.LastIndexByte(patch, '\n')
	}
	return patch[:end+1]
}
