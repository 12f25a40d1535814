package page

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/present"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
)

// written returns a thread's page once all its drawings have been made.
func written(m *Maker, snap *state.Snapshot) *Page {
	for {
		m.Begin()
		s := m.New(look.New(true, false), snap, 80, time.Now()).Thread(snap.Threads[0])
		work := m.Wanted()
		if len(work) == 0 {
			return s
		}
		for _, w := range work {
			w()()
		}
	}
}

// posted has an agent post in a project that holds a.go.
func posted(t *testing.T, code string, changes ...state.Change) (*Maker, *state.Snapshot) {
	t.Helper()
	store, project := state.NewStore(t.TempDir()), t.TempDir()
	ref, notFound := store.Find(project, "")
	notWritten := os.WriteFile(filepath.Join(project, "a.go"), []byte(code), 0o600)
	agent := store.NewAgent(ref)
	t.Cleanup(func() { agent.Close() })
	_, refused := agent.Apply(ref, changes...)
	snap, notRead := store.Load(ref)
	if err := errors.Join(notFound, notWritten, refused, notRead); err != nil {
		t.Fatal(err)
	}
	return &Maker{Texts: store.Texts}, snap
}

func TestCodeGetsItsColoursWhenItComesOnScreen(t *testing.T) {
	m, snap := posted(t, strings.Repeat("var v = 1\n", 5000), state.Post{Title: "Code", File: "a.go"})
	s := written(m, snap)
	last := s.Lines[len(s.Lines)-1].code.now.run
	if last.coloured {
		t.Fatal("the end was coloured while the start was on screen")
	}
	m.Colour(s, len(s.Lines)-40, 40)[0]()()
	if !last.coloured {
		t.Fatal("the end is on screen, and has no colours")
	}
}

func TestAChangedPlaceHasTheRowThatShowsIt(t *testing.T) {
	s := written(posted(t, "",
		state.Post{Title: "Plan", Body: "One.\n\nTwo.", Options: []state.OptionChange{{Label: "Outbox"}, {Label: "Events", Body: "A log.\n\nA store."}}},
		state.Update{Thread: "T1", Message: "News."}))
	for place, want := range map[present.Place]string{
		{In: state.InBody}: "One.", {In: state.InBody, Line: 3}: "Two.", {In: state.InOptionText(2)}: "Events",
		{In: state.InOption(2), Line: 3}: "A store.", {In: state.InMessage(1)}: "News.",
	} {
		row, found := s.RowOf(place)
		if got := ansi.Strip(s.View(row, 0, 1)[0]); !found || !strings.Contains(got, want) {
			t.Errorf("%v is at %q, want %q", place, got, want)
		}
	}
	if _, found := s.RowOf(present.Place{In: present.InReason}); found {
		t.Error("no draft is held, and there is a reason")
	}
}
