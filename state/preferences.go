package state

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/internal/atomicfile"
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

func (s *Store) readPreferences(scope Scope, project string) (f *preferencesFile, path string, err error) {
	f, path = &preferencesFile{Format: firstFormat}, s.home.GlobalPreferences()
	if scope == ProjectScope {
		f.Project, path = project, s.home.ProjectPreferences(sessionID(project, "")+".json")
	}
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return f, path, nil
	} else if err != nil {
		return nil, path, err
	}
	return f, path, decode(path, data, f)
}

// Preferences returns every preference as it holds in project. If a file cannot
// be read, the error comes with what the other one says.
func (s *Store) Preferences(project string) ([]Preference, error) {
	list := make([]Preference, len(preferenceNames))
	for i, name := range preferenceNames {
		list[i].Name = name
	}
	var failures error
	for _, scope := range []Scope{GlobalScope, ProjectScope} {
		f, _, err := s.readPreferences(scope, project)
		if err != nil {
			failures = errors.Join(failures, err)
			continue
		}
		for i, value := range f.values() {
			if *value != "" {
				list[i].Value, list[i].Source = *value, scope
			}
		}
	}
	return list, failures
}

// SetPreferences sets the named values, globally or for project. One that is
// not named keeps its value, and an empty one is cleared.
func (s *Store) SetPreferences(scope Scope, project string, values map[string]string) error {
	var in input
	if scope = oneOf(&in, "scope", scope, GlobalScope, ProjectScope); in.err != nil {
		return in.err
	}
	unlock, err := s.Lock("preferences")
	if err != nil {
		return err
	}
	defer unlock()
	f, path, err := s.readPreferences(scope, project)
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
	if err := encode(f, func(data []byte) error { return atomicfile.WriteLocked(path, data, "") }); err != nil {
		return notSaved(err)
	}
	return nil
}
