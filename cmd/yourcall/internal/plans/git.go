package plans

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/yourcall-mcp/yourcall/state/repo"
)

// commit commits those files if they have changed, and makes dir a repository if it is none.
func commit(dir, message string, files ...string) error {
	if _, err := os.Stat(filepath.Join(dir, ".git", "HEAD")); err != nil {
		if err := git(dir, "init", "--quiet"); err != nil {
			return err
		}
	}
	files = append([]string{"--"}, files...)
	if err := git(dir, append([]string{"add", "--force"}, files...)...); err != nil {
		return err
	}
	if git(dir, append([]string{"diff", "--cached", "--quiet", "--no-ext-diff"}, files...)...) == nil {
		return nil
	}
	var identity []string
	if git(dir, "config", "user.email") != nil || git(dir, "config", "user.name") != nil {
		identity = []string{"-c", "user.name=yourcall", "-c", "user.email=yourcall@localhost"}
	}
	return git(dir, slices.Concat(identity, []string{"commit", "--quiet", "--message", message}, files)...)
}

// git runs git on dir's own repository, whatever repository the environment
// or a parent directory names, and with nothing that could prompt or linger.
func git(dir string, args ...string) error {
	ctx, cancel := context.WithTimeout(context.Background(), 15*time.Second)
	defer cancel()
	var options []string
	for _, setting := range append(repo.NoHooks(dir), "commit.gpgSign=false", "core.autocrlf=false", "gc.auto=0", "maintenance.auto=false") {
		options = append(options, "-c", setting)
	}
	cmd := exec.CommandContext(ctx, "git", append(options, args...)...)
	cmd.Dir = dir
	cmd.WaitDelay = time.Second
	cmd.Env = repo.Environment()
	if args[0] != "init" { // With these, init would record this path, and the folder could not be moved.
		cmd.Env = append(cmd.Env, "GIT_DIR=.git", "GIT_WORK_TREE=.")
	}
	out, err := cmd.CombinedOutput()
	if cause, _, _ := strings.Cut(strings.TrimSpace(string(out)), "\n"); err != nil && cause != "" {
		return fmt.Errorf("git: %s", cause)
	}
	return err
}
