package state

import (
	"encoding/json"
	"os"

	"github.com/yourcall-mcp/yourcall/state/internal/atomicfile"
	"github.com/yourcall-mcp/yourcall/state/internal/refusal"
)

var noDrafts = &Drafts{Format: presentFormat}

func (s *Store) readDrafts(session string) (*Drafts, error) {
	return loadCached(&s.drafts, s.home.Drafts(session+".json"), noDrafts)
}

func (s *Store) writeDrafts(session *Session, d *Drafts) error {
	path := s.home.Drafts(session.ID + ".json")
	defer s.hub.Changed(s.home.Drafts())
	// After a send there is mostly nothing left. The session lists what it took,
	// so the removal need not be durable, and the waiting agent gets the lock sooner.
	if old, err := s.readDrafts(session.ID); err == nil && d.empty() && d.Rev <= session.DraftRev {
		if left, _ := old.unsent(session); left.empty() && os.Remove(path) == nil || old == noDrafts {
			return nil
		}
	}
	return encode(d, func(data []byte) error {
		if err := atomicfile.WriteOrdered(path, data); err != nil {
			return refusal.NotSaved(err)
		}
		s.drafts.Wrote(path, data, d)
		return nil
	})
}

// unpark is the migration of a drafts file that holds in jottings its undo steps, as JSON text, and a half-typed question.
func unpark(file map[string]any) error {
	const jotting = "undo steps"
	jottings, _ := file["jottings"].(map[string]any)
	if question, typed := jottings["ask"]; typed {
		// No send would have taken it, so none does until the person says so.
		file["question"] = map[string]any{"id": "parked", "text": question, "kept_back": true}
		delete(jottings, "ask")
	}
	parked, _ := jottings[jotting].(string)
	var steps []any
	if json.Unmarshal([]byte(parked), &steps) == nil {
		later, _ := file["undo"].([]any)
		file["undo"] = append(steps, later...)
		delete(jottings, jotting)
	}
	return nil
}
