package state

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

// active sums up the active sessions, as in "shop-api 1/0/2 gone": unanswered, owed and drafted.
func (f *fixture) active() string {
	var list []string
	for _, l := range f.store.Active() {
		line := fmt.Sprintf("%s %d/%d/%d", l.Title(), l.Unanswered, l.Owed, l.Drafts)
		if l.Gone {
			line += " gone"
		}
		list = append(list, line)
	}
	return strings.Join(list, "; ")
}

func TestASessionIsActiveWhileSomethingIsUnansweredOwedOrDrafted(t *testing.T) {
	f := newFixture(t)
	f.must(os.Mkdir(f.ref.Project, 0o700))
	for _, c := range []struct {
		step any
		want string
	}{
		{finding("A"), "shop-api 1/0/0"},
		{choose("T1", "Fix"), "shop-api 1/0/1"},
		{Send{}, "shop-api 0/1/0"},
		{Update{Thread: "T1", Status: Resolved}, ""},
		{Write{Text: "A note"}, "shop-api 0/0/1"},
	} {
		f.play(c.step)
		f.equal(fmt.Sprintf("after %+v", c.step), f.active(), c.want)
	}
	f.must(f.store.CloseSession(f.ref))
	f.equal("closed", f.active(), "")
}

func TestDraftsThatAKilledSendLeftAreNotCounted(t *testing.T) {
	f := newFixture(t)
	f.must(os.Mkdir(f.ref.Project, 0o700))
	f.play(finding("A"), choose("T1", "Fix"))
	drafts := content(f.file("drafts"))
	f.play(Send{})
	f.overwrite(f.file("drafts"), drafts)
	f.equal("the session", f.active(), "shop-api 0/1/0")
}

func TestASessionWhoseDirectoryIsGoneStaysOnlyForAnAgentOrADraft(t *testing.T) {
	f := newFixture(t)
	f.play(finding("A"))
	f.equal("with its agent", f.active(), "shop-api 1/0/0 gone")
	f.must(f.agent.Close())
	silent := f.store.NewAgent(f.ref)
	defer silent.Close()
	silent.Arrive("codex", "", 0)
	f.equal("with a server that never called", f.active(), "")
	f.must(os.Mkdir(f.ref.Project, 0o700))
	f.equal("with the directory back", f.active(), "shop-api 1/0/0")
	f.must(os.Remove(f.ref.Project))
	f.play(choose("T1", "Fix"))
	f.equal("with a draft", f.active(), "shop-api 1/0/1 gone")
	f.overwrite(f.file("drafts"), "{")
	f.equal("with drafts that cannot be read", f.active(), "shop-api 1/0/1 gone")
}

func TestAListIsMadeAgainWhenAFileChangesOrItHasAged(t *testing.T) {
	f := newFixture(t)
	f.play(finding("A"))
	listed := f.store.ListAgain(Listed{})
	again := func() []any {
		listed = f.store.ListAgain(listed)
		return []any{listed.Sessions[0].Unanswered, listed.Sessions[0].Drafts, listed.Sessions[0].Gone}
	}
	f.play(finding("B"))
	f.equal("after a post", again(), "[2 0 true]")
	f.play(choose("T1", "Fix"))
	f.equal("after a draft", again(), "[2 1 true]")
	f.must(os.Mkdir(f.ref.Project, 0o700))
	listed.at = listed.at.Add(-placesLast)
	f.equal("with the directory back", again(), "[2 1 false]")
}
