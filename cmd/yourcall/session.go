package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/repo"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// session returns the session that the flags and the directory name. It may not exist yet.
func (a *app) session() (state.Ref, error) { return a.sessionIn(a.Dir) }

// sessionIn is [app.session] for any directory.
func (a *app) sessionIn(dir string) (state.Ref, error) {
	project, err := repo.Project(dir)
	if err != nil {
		return state.Ref{}, err
	}
	ref, err := a.store.Find(project, a.Session)
	if err == nil {
		ref, err = a.store.NearbyTeam(ref)
	}
	if a.Label != "" {
		ref.Label = text.OneLine(a.Label)
	}
	return ref, err
}

// existingSession is session for a command that has nothing to do in a new
// one, where a mistyped --session or --dir would otherwise go unnoticed.
func (a *app) existingSession() (state.Ref, error) {
	ref, err := a.session()
	if err != nil {
		return ref, err
	}
	session, err := a.store.Read(ref)
	if err == nil && !session.Exists() {
		err = fmt.Errorf("Nothing has been posted to %s in %s. `yourcall list` shows the sessions.", ref.Title(), ref.Project)
	}
	return ref, err
}

// inSession returns a command's action, which finds the session and then hands it to run.
func inSession(find func() (state.Ref, error), run func(ref state.Ref, args []string) error) func(*cobra.Command, []string) error {
	return func(_ *cobra.Command, args []string) error {
		ref, err := find()
		if err != nil {
			return err
		}
		return run(ref, args)
	}
}

// locate reads an id, which may name its session, as in shop-api-3f9a2c/T1.
func (a *app) locate(id string) (state.Address, error) {
	current, _ := a.session() // Its error counts only if the id is in it.
	at, err := a.store.Locate(current, id)
	if !at.Elsewhere && !errors.Is(err, state.ErrNotFound) {
		_, missing := a.existingSession()
		return at, cmp.Or(missing, err)
	}
	return at, err
}

// thread reads the thread that an id names.
func (a *app) thread(id string) (state.Address, *state.Snapshot, *state.Thread, error) {
	at, err := a.locate(id)
	if err != nil {
		return at, nil, nil, err
	}
	snapshot, err := a.store.Load(at.Session)
	if err != nil {
		return at, nil, nil, err
	}
	t, err := a.store.Thread(snapshot.Session, at.Thread)
	return at, snapshot, t, err
}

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

func isNowhere(dir string) bool {
	home, _ := os.UserHomeDir() // Without one, only / is nowhere.
	return repo.SameFile(dir, "/") || repo.SameFile(dir, home)
}

// workingDir returns the real path of the directory that relative paths start from, or "" if it is gone.
func (a *app) workingDir() string {
	dir, _ := repo.RealPath(a.Dir)
	return dir
}
