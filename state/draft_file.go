package state

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"

	"github.com/yourcall-mcp/yourcall/state/internal/atomicfile"
)

var noDrafts = &Drafts{Format: firstFormat}

func (s *Store) readDrafts(session string) (*Drafts, error) {
	path := s.home.Drafts(session + ".json")
	drafts, err := s.drafts.Read(path, func(data []byte) (*Drafts, error) {
		d := new(Drafts)
		err := decode(path, data, d)
		d.unparkSteps()
		return d, err
	})
	if errors.Is(err, fs.ErrNotExist) {
		return noDrafts, nil
	}
	return drafts, err
}

func (s *Store) writeDrafts(session *Session, d *Drafts) error {
	path := s.home.Drafts(session.ID + ".json")
	defer s.hub.Changed(s.home.Drafts())
	// After a send there is mostly nothing left. The session lists what it took,
	// so the removal need not be durable, and the waiting agent gets the lock sooner.
	if old, err := s.readDrafts(session.ID); err == nil && d.empty() && d.Rev <= session.DraftRev {
		if left, _ := old.unsent(session); left.empty() && os.Remove(path) == nil {
			return nil
		}
		if old == noDrafts {
			return nil
		}
	}
	stored, err := d.withStepsParked()
	if err != nil {
		return err
	}
	return encode(stored, func(data []byte) error {
		if err := atomicfile.WriteOrdered(path, data); err != nil {
			return notSaved(err)
		}
		d.Format = stored.Format
		s.drafts.Wrote(path, data, d)
		return nil
	})
}

// parkedSteps is the jotting that holds the undo steps in a file of format 1, which has no
// member for a step's id. Otherwise the first key pressed would shut out a running pane of that age.
const parkedSteps = "undo steps"

func (d *Drafts) withStepsParked() (*Drafts, error) {
	if d.Format > firstFormat || len(d.Steps) == 0 {
		return d, nil
	}
	steps, err := json.Marshal(d.Steps)
	if err != nil {
		return nil, unwritable(err)
	}
	stored := d.clone()
	stored.Jottings[parkedSteps], stored.Steps = string(steps), nil
	return stored, nil
}

// unparkSteps puts them before any steps that a program of that age has added since.
func (d *Drafts) unparkSteps() {
	var parked []step
	if json.Unmarshal([]byte(d.Jottings[parkedSteps]), &parked) == nil {
		d.Steps = append(parked, d.Steps...)
		delete(d.Jottings, parkedSteps)
	}
}
