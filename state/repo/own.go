package repo

import "slices"

// CommitOwn commits those files of a folder of yourcall's own if they have changed, and makes it a
// repository if it is none. It uses none that a parent directory has, and nothing that could prompt or linger.
func CommitOwn(dir, message string, files ...string) error {
	if !exists(dir, ".git", "HEAD") {
		if _, err := query(dir, "init", "--quiet").run(); err != nil {
			return err
		}
	}
	settings := []string{"commit.gpgSign=false", "core.autocrlf=false", "gc.auto=0", "maintenance.auto=false"}
	git := func(args ...string) error {
		c := query(dir, args...)
		c.settings = settings
		c.environment = []string{"GIT_DIR=.git", "GIT_WORK_TREE=."}
		_, err := c.run()
		return err
	}
	onFiles := func(args ...string) error { return git(slices.Concat(args, []string{"--"}, files)...) }
	if err := onFiles("add", "--force"); err != nil || onFiles("diff", "--cached", "--quiet", "--no-ext-diff") == nil {
		return err
	}
	if git("config", "user.email") != nil || git("config", "user.name") != nil {
		settings = append(settings, "user.name=yourcall", "user.email=yourcall@localhost")
	}
	return onFiles("commit", "--quiet", "--message", message)
}
