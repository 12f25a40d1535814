package state

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/yourcall-mcp/yourcall/state/internal/atomicfile"
	"github.com/yourcall-mcp/yourcall/state/internal/jsonfile"
	"github.com/yourcall-mcp/yourcall/state/internal/refusal"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// Export is a session as it leaves its home: with its archived threads and its
// images, and without drafts, feedback, askers or teammates' question ids. As
// JSON it is the session's file with assets added.
type Export struct {
	*Session
	// Assets holds the stored images, by [Image.Asset].
	Assets map[string][]byte `json:"assets,omitempty"`
	// Snapshots holds, by name, the rounds of reviews and the texts that comments were made on.
	Snapshots map[string]string `json:"snapshots,omitempty"`
	// Contents is only in a backup. It holds the files that rounds are made of, and any snapshot that is not UTF-8.
	Contents map[string][]byte `json:"contents,omitempty"`
}

// Export returns a session whole or, given ids, those threads without the notes.
func (s *Store) Export(ref Ref, ids ...ThreadID) (*Export, error) {
	return s.export(ref, ids, s.Texts.addThinTexts)
}

func (s *Store) export(ref Ref, ids []ThreadID, addTexts func(*Export)) (*Export, error) {
	session, err := s.Read(ref)
	if err != nil {
		return nil, err
	}
	if !session.Exists() {
		return nil, notFound("Nothing has been posted to %s yet. `yourcall list` shows the sessions.", ref.Title())
	}
	if len(ids) == 0 {
		session, err = s.Whole(session.withoutUnwritten())
	} else {
		session, err = s.only(session, ids)
	}
	if err != nil {
		return nil, err
	}
	e := &Export{Session: portable(session), Assets: map[string][]byte{}, Snapshots: map[string]string{}}
	addTexts(e)
	for _, image := range imagesOf(e.Session, e.Snapshots) {
		if image.Asset == "" || e.Assets[image.Asset] != nil {
			continue
		}
		// An image whose file is gone keeps its name, and must not cost the rest.
		if data, _, err := s.ReadImage(image.Asset); err == nil {
			e.Assets[image.Asset] = data
		}
	}
	return e, nil
}

func (s *Store) only(session *Session, ids []ThreadID) (*Session, error) {
	part := session.clone()
	part.Threads, part.Notes = nil, nil
	for _, id := range ids {
		t, err := s.Thread(session, id)
		if err != nil {
			return nil, err
		}
		part.Threads = append(part.Threads, t)
	}
	slices.SortFunc(part.Threads, byID)
	part.Threads = slices.CompactFunc(part.Threads, func(a, b *Thread) bool { return a.ID == b.ID })
	return part, nil
}

// portable copies a session without what has a meaning only in its own home.
func portable(s *Session) *Session {
	p := s.clone()
	p.Format, p.Notes, p.Archived = presentFormat, slices.Clone(s.Notes), 0
	p.Askers, p.Feedback, p.LastFeedback = nil, nil, 0
	p.SentDrafts, p.DraftRev = nil, 0
	for i, old := range s.Threads {
		t := old.clone()
		t.Origin, t.Messages = s.origin(old), slices.Clone(t.Messages)
		for _, q := range t.Questions {
			t.AskedBy = including(t.AskedBy, cmp.Or(q.From, "a teammate"))
		}
		t.Asker, t.Questions = "", nil
		t.Repository, t.Review.Root, t.Dialog = "", "", Dialog{}
		t.Review.PatchMarks, t.Baseline = nil, Baseline{}
		if t.OfTurns() {
			t.Turns, t.QuickReplies = Turns{}, nil
			t.Review.Rounds = mapped(t.Review.Rounds, func(r Round) Round { r.Before = ""; return r })
		}
		// The other citations stay, since they are the only place that has the answer.
		t.Team.Outline, t.Team.Suggested, t.Team.Escalated = "", Citation{}, false
		for j := range t.Options {
			t.Options[j].Feedback = nil
		}
		for j := range t.Messages {
			t.Messages[j].Feedback = nil
			t.Messages[j].Decision, t.Messages[j].Suspends = "", "" // Elsewhere that id is another decision.
		}
		t.Asides = mapped(t.Asides, func(m Message) Message { m.Feedback = nil; return m })
		p.Threads[i] = t
	}
	for i := range p.Notes {
		p.Notes[i].Feedback = nil
	}
	return p
}

// origin rests on what never changes about a thread. The time tells apart two
// homes that have the same project at the same path.
func (s *Session) origin(t *Thread) string {
	if t.Origin != "" {
		return t.Origin
	}
	return fingerprint(s.ID, string(t.ID), t.Created.UTC().Format(time.RFC3339Nano))
}

func fingerprint(parts ...string) string { return hash(strings.Join(parts, "\x00"), 8) }

// hash returns the first n bytes of a text's SHA-256, in hexadecimal.
func hash(s string, n int) string {
	sum := sha256.Sum256([]byte(s))
	return hex.EncodeToString(sum[:n])
}

func (s *Session) images() []Image {
	var images []Image
	for _, t := range s.Threads {
		for _, m := range t.Messages {
			images = append(images, m.Images...)
		}
	}
	for _, n := range s.Notes {
		images = append(images, n.Images...)
	}
	return images
}

// JSON returns the export as [ParseImport] reads it.
func (e *Export) JSON() ([]byte, error) {
	whole, err := jsonfile.Whole(e)
	if err != nil {
		return nil, err
	}
	return text.JSON(whole, "  ")
}

// Backup writes a session's JSON export, with all of its texts and files, to a new, dated file under backups/, and returns its path.
func (s *Store) Backup(ref Ref) (string, error) {
	e, err := s.export(ref, nil, s.Texts.addWholeTexts)
	if err != nil {
		return "", err
	}
	data, err := e.JSON()
	if err != nil {
		return "", err
	}
	return s.WriteDated(s.home.Backups(ref.ID+".json"), data)
}

// WriteDated writes data beside path, under its name with the date and the time
// added, and returns the new file's path. It replaces no file.
func (s *Store) WriteDated(path string, data []byte) (string, error) {
	unlock, err := s.Locks.Take("dated")
	if err != nil {
		return "", err
	}
	defer unlock()
	ext := filepath.Ext(path)
	stem := strings.TrimSuffix(path, ext) + time.Now().Format(".2006-01-02-150405")
	path = stem + ext
	for n := 2; exists(path); n++ {
		path = fmt.Sprintf("%s-%d%s", stem, n, ext)
	}
	return path, refusal.NotSaved(atomicfile.Write(path, data, 0o600))
}
