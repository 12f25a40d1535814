package state

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
)

// Scope is where a preference is set.
type Scope string

// The scopes. A project's value wins over the global one, field by field.
const (
	GlobalScope  Scope = "global"
	ProjectScope Scope = "project"
)

// Preference is one thing about how the person likes to work.
type Preference struct {
	Name string
	// Value and Source are empty if it is not set.
	Value  string
	Source Scope
}

// maxPreference is small because an agent's first result carries every value.
const maxPreference = 2000

var preferenceNames = [...]string{"uiux_level", "uiux_style", "questioning_style"}

type preferencesFile struct {
	Format           int    `json:"format"`
	Project          string `json:"project,omitempty"`
	UIUXLevel        string `json:"uiux_level,omitempty"`
	UIUXStyle        string `json:"uiux_style,omitempty"`
	QuestioningStyle string `json:"questioning_style,omitempty"`

	unknown
}

func (*preferencesFile) check() error { return nil }

// values is in the order of preferenceNames.
func (f *preferencesFile) values() [len(preferenceNames)]*string {
	return [...]*string{&f.UIUXLevel, &f.UIUXStyle, &f.QuestioningStyle}
}

// readPreferences reads the file of exactly that directory, or for "" the global one.
func (s *Store) readPreferences(project string) (*preferencesFile, error) {
	f := &preferencesFile{Format: presentFormat, Project: project}
	if err := load(s.preferencesPath(project), f); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return f, nil
}

func (s *Store) preferencesPath(project string) string {
	if project == "" {
		return s.home.GlobalPreferences()
	}
	return s.home.ProjectPreferences(projectFile(project))
}

// preferenceHolders returns the directories whose files hold a project's preferences, the weakest
// first. An older home may have a file for a worktree: its values fill the gaps in the
// repository's, and where the two differ they go on holding in that worktree.
func (s *Store) preferenceHolders(project string) (holders []string, root string) {
	root = s.repositoryOf(project)
	worktrees := s.worktreesAmong(root, projectsWithFiles(s.home.ProjectPreferences()))
	holders = append(slices.DeleteFunc(worktrees, func(dir string) bool { return dir == project }), root)
	if project != root {
		holders = append(holders, project)
	}
	return holders, root
}

// Preferences returns every preference as it holds in project, or for "" the global ones.
// If a file cannot be read, the error comes with what the others say.
func (s *Store) Preferences(project string) ([]Preference, error) {
	list := mapped(preferenceNames[:], func(name string) Preference { return Preference{Name: name} })
	var holders []string
	if project != "" {
		holders, _ = s.preferenceHolders(project)
	}
	var failures error
	for _, holder := range append([]string{""}, holders...) {
		f, err := s.readPreferences(holder)
		if err != nil {
			failures = errors.Join(failures, err)
			continue
		}
		scope := ProjectScope
		if holder == "" {
			scope = GlobalScope
		}
		for i, value := range f.values() {
			if *value != "" {
				list[i].Value, list[i].Source = *value, scope
			}
		}
	}
	return list, failures
}

// SetPreferences sets the named values, globally or for every worktree of the project's
// repository. One that is not named keeps its value, and an empty one is cleared.
func (s *Store) SetPreferences(scope Scope, project string, values map[string]string) error {
	var in input
	if scope = oneOf(&in, "scope", scope, GlobalScope, ProjectScope); in.err != nil {
		return in.err
	}
	unlock, err := s.Locks.Take("preferences")
	if err != nil {
		return err
	}
	defer unlock()
	if scope == GlobalScope {
		return s.writePreferences("", values)
	}
	holders, root := s.preferenceHolders(project)
	if err := s.writePreferences(root, values); err != nil {
		return err
	}
	for _, holder := range holders {
		if holder != root && exists(s.preferencesPath(holder)) {
			err = errors.Join(err, s.writePreferences(holder, values))
		}
	}
	return err
}

// movePreferences gives a worktree's own file, if it has one, to another directory.
func (s *Store) movePreferences(from, to string) error {
	unlock, err := s.Locks.Take("preferences")
	if err != nil {
		return err
	}
	defer unlock()
	if _, err := os.Stat(s.preferencesPath(from)); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	f, err := s.readPreferences(from)
	if err != nil {
		return err
	}
	f.Project = to
	if err := save(s.preferencesPath(to), f); err != nil {
		return err
	}
	return removeFiles(s.preferencesPath(from))
}

func (s *Store) writePreferences(project string, values map[string]string) error {
	f, err := s.readPreferences(project)
	if err != nil {
		return err
	}
	for name, value := range values {
		i := slices.Index(preferenceNames[:], name)
		if i < 0 {
			return invalid("%q is not a preference. Use one of: %s.", clip(name), strings.Join(preferenceNames[:], ", "))
		}
		if value = strings.TrimSpace(value); len(value) > maxPreference {
			return tooLarge("%s is %d bytes; the limit is 2,000. Shorten it.", name, len(value))
		}
		*f.values()[i] = value
	}
	return save(s.preferencesPath(project), f)
}
