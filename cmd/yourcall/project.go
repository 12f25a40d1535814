package main

import (
	"os"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/repo"
)

// findProject is for a server that an editor started in / or the home
// directory, which are nobody's project. It takes CLAUDE_PROJECT_DIR, or else
// returns the function that lets the client's roots decide.
func (a *app) findProject() (sessionIn func(dir string) (state.Ref, error)) {
	if a.Dir != "" || !isNowhere(".") {
		return nil
	}
	if dir := os.Getenv("CLAUDE_PROJECT_DIR"); dir != "" && !isNowhere(dir) {
		if _, err := repo.Project(dir); err == nil {
			a.Dir = dir
			return nil
		}
	}
	return a.sessionIn
}

// sessionIn is [app.session] for another directory.
func (a *app) sessionIn(dir string) (state.Ref, error) {
	there := *a
	there.Dir = dir
	return there.session()
}

func isNowhere(dir string) bool {
	home, _ := os.UserHomeDir() // Without one, only / is nowhere.
	return sameFile(dir, "/") || sameFile(dir, home)
}

func sameFile(a, b string) bool {
	first, err := os.Stat(a)
	if err != nil {
		return false
	}
	second, err := os.Stat(b)
	return err == nil && os.SameFile(first, second)
}

// workingDir returns the real path of the directory that relative paths start from, or "" if it is gone.
func (a *app) workingDir() string {
	dir, _ := repo.RealPath(a.Dir)
	return dir
}
