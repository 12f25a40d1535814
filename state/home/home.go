// Package home names every file and directory of yourcall's home, so that no other
// package builds such a path. docs/files.md says what each one holds.
package home

import (
	"path/filepath"
	"strconv"
)

// Default is where the home lies unless a setting moves it.
const Default = "~/.yourcall"

// Dir is a home's absolute path. Its methods touch no file. Those that take
// names return the directory itself when they are given none.
type Dir string

func (d Dir) join(dir string, names ...string) string {
	return filepath.Join(append([]string{string(d), dir}, names...)...)
}

// Config is the settings file.
func (d Dir) Config() string { return d.join("config.toml") }

// Setup records what clients' files held before set-up.
func (d Dir) Setup() string { return d.join("setup.json") }

// Token is the mirror's token.
func (d Dir) Token() string { return d.join("token") }

// TeamToken is the team server's token.
func (d Dir) TeamToken() string { return d.join("team-token") }

// Sessions holds the open sessions.
func (d Dir) Sessions(name ...string) string { return d.join("sessions", name...) }

// Drafts holds what the person has not sent.
func (d Dir) Drafts(name ...string) string { return d.join("drafts", name...) }

// Archive holds the closed sessions, and a directory of volumes for each session.
func (d Dir) Archive(name ...string) string { return d.join("archive", name...) }

// Volume is the nth file of a session's old threads.
func (d Dir) Volume(session string, n int) string { return d.Archive(session, strconv.Itoa(n)+".json") }

// Due holds a mark for each closed session that has feedback to deliver.
func (d Dir) Due(session ...string) string { return d.join("archive/due", session...) }

// Away holds a mark for each unfinished session that was closed because its directory was gone.
func (d Dir) Away(session ...string) string { return d.join("archive/away", session...) }

// Backups holds earlier versions of sessions.
func (d Dir) Backups(name ...string) string { return d.join("backups", name...) }

// Decisions holds each repository's standing decisions.
func (d Dir) Decisions(name ...string) string { return d.join("decisions", name...) }

// Worktrees holds, for each worktree, which repository it belongs to.
func (d Dir) Worktrees(name ...string) string { return d.join("worktrees", name...) }

// GlobalPreferences is the file of the preferences that hold everywhere.
func (d Dir) GlobalPreferences() string { return d.join("preferences/global.json") }

// ProjectPreferences holds each project's preferences.
func (d Dir) ProjectPreferences(name ...string) string {
	return d.join("preferences/projects", name...)
}

// Assets holds attached images, and texts that were too long for a tool's result.
func (d Dir) Assets(name ...string) string { return d.join("assets", name...) }

// Snapshots holds the versions of texts that are reviewed or commented on.
func (d Dir) Snapshots(name ...string) string { return d.join("snapshots", name...) }

// Contents holds the files of the diffs that are reviewed, and their lists.
func (d Dir) Contents(name ...string) string { return d.join("contents", name...) }

// Turns has a record of each agent that hooks have seen, and a folder with the contents of its turns.
func (d Dir) Turns(name ...string) string { return d.join("turns", name...) }

// Exports holds what agents have exported.
func (d Dir) Exports(name ...string) string { return d.join("exports", name...) }

// Plans holds saved plans.
func (d Dir) Plans(name ...string) string { return d.join("plans", name...) }

// PlanOwners holds, under each plan's name, the directory of the project that saved it.
func (d Dir) PlanOwners(name ...string) string { return d.join("plan-owners", name...) }

// Cache holds summaries of the other files, which are made again if they are missing.
func (d Dir) Cache(name ...string) string { return d.join("cache", name...) }

// Run holds what only running processes need, in the directories and files below.
func (d Dir) Run() string { return d.join("run") }

// Locks holds a lock for each file that is rewritten.
func (d Dir) Locks(name ...string) string { return d.join("run/locks", name...) }

// Agents holds the agents' presence.
func (d Dir) Agents(name ...string) string { return d.join("run/agents", name...) }

// Views holds the open views' presence.
func (d Dir) Views(name ...string) string { return d.join("run/views", name...) }

// TeamServers holds the team servers' presence.
func (d Dir) TeamServers(name ...string) string { return d.join("run/desks", name...) }

// Dialogs holds the presence of the hooks that wait to answer a client's dialog.
func (d Dir) Dialogs(name ...string) string { return d.join("run/dialogs", name...) }

// Editing holds the texts that the person's editor has.
func (d Dir) Editing(name ...string) string { return d.join("run/editing", name...) }

// Links holds the sign-in links that are still unused.
func (d Dir) Links(name ...string) string { return d.join("run/links", name...) }

// Briefed has a file for each conversation that a hook has told the rules.
func (d Dir) Briefed(name ...string) string { return d.join("run/briefed", name...) }

// Launched marks when a browser was last opened for a session.
func (d Dir) Launched(session string) string { return d.join("run/launched", session) }

// PaneFailure says why the setting pane_command last opened no pane.
func (d Dir) PaneFailure() string { return d.join("run/pane-failure") }

// Mirror records the running mirror's address.
func (d Dir) Mirror() string { return d.join("run/mirror.json") }

// MirrorLog is the output of a mirror that runs in the background.
func (d Dir) MirrorLog() string { return d.join("run/mirror.log") }

// MirrorUsed marks when a browser last used the mirror.
func (d Dir) MirrorUsed() string { return d.join("run/mirror.used") }
