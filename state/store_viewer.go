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
}

// AddViewer shows that a view of project is open, so that agents open no other,
// until the process ends or remove is called. The caller must keep remove.
func (s *Store) AddViewer(view View, project string) (remove func(), err error) {
	sweep(s.home.Views(), time.Minute)
	b, err := liveness.Hold(s.home.Views(randomID(10)))
	if err != nil {
		return nil, err
	}
	remove = func() { _ = b.Close(true) } // The lock is released whatever is reported.
	if err := b.Write(Viewer{view, project, os.Getpid()}); err != nil {
		remove()
		return nil, err
	}
	return remove, nil
}

// Viewers returns the open views of project, the inboxes among them.
func (s *Store) Viewers(project string) []Viewer {
	var list []Viewer
	for _, v := range living[Viewer](s.home.Views()) {
		if v.Project == project || v.Project == "" {
			list = append(list, v)
		}
	}
	return list
}
