package state

import (
	"os"
	"time"

	"github.com/yourcall-mcp/yourcall/state/internal/liveness"
)

// Viewer is an open view: a pane, or a browser's tab.
type Viewer struct {
	View View `json:"view"`
	// Project is the project whose new posts this view will show. An inbox has none: it shows those of every project.
	Project string `json:"project"`
	PID     int    `json:"pid"`

	exactProject
}

// shows reports whether the view is an inbox or that project's. One of the two
// may know a path that is not UTF-8 only as it is stored.
func (v Viewer) shows(project string) bool {
	return v.Project == "" || v.Project == project || v.Project == asStored(project) || asStored(v.Project) == project
}

// AddViewer shows that a view of project is open, so that agents open no other,
// until the process ends or remove is called. The caller must keep remove.
// With the project "" it is an inbox, which is a view of every project.
func (s *Store) AddViewer(view View, project string) (remove func(), err error) {
	b, err := s.showAlive(s.home.Views(randomID(10)), time.Minute)
	if err != nil {
		return nil, err
	}
	remove = func() { _ = b.Close(true) } // The lock is released whatever is reported.
	if err := b.Write(Viewer{view, project, os.Getpid(), exactly(project)}); err != nil {
		remove()
		return nil, err
	}
	return remove, nil
}

// Viewers returns the open views of project, the inboxes among them. Whether the
// person can see one depends on its terminal, which is for package tui to say.
func (s *Store) Viewers(project string) []Viewer {
	var list []Viewer
	for _, name := range names(s.home.Views(), "", "") {
		var v Viewer
		if path := s.home.Views(name); liveness.Alive(path) && liveness.Read(path, &v) {
			if v.Project = v.or(v.Project); v.shows(project) {
				list = append(list, v)
			}
		}
	}
	return list
}
