package state

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

func TestASendIsOneRecordForEachThingDone(t *testing.T) {
	f := newFixture(t)
	f.apply(design(), finding("Index"), finding("Retry"))
	f.do(choose("T1", "1"), Write{Thread: "T1", Text: "\nsimplest\n"}, Write{Thread: "T1", Anchor: "data-model", Text: "keep"},
		choose("T2", "fix"), Attach{Thread: "T2", Image: Image{URL: "https://e.example/a.png"}}, Mark{Thread: "T2", Status: Resolved},
		Mark{Thread: "T3", Status: Deferred}, Write{Text: "README is stale"})
	f.hears("")
	f.do(Send{})
	f.hears("selected T1 Outbox simplest; commented T1 data-model keep; replied T2 Fix; attached an image T2 https://e.example/a.png; " +
		"resolved T2; deferred T3; added a note README is stale")
	f.hears("")
}

func TestFeedbackComesFromEverySessionOldestFirst(t *testing.T) {
	f := newFixture(t)
	other := f.named("billing")
	f.apply(finding("A"))
	other.apply(finding("B"))
	for i, session := range []*fixture{other, f, other} {
		session.do(reply("T1", fmt.Sprint(i))...)
		tick()
	}
	h := f.hears("replied T1 0; replied T1 1; replied T1 2")
	f.equal("sessions", []string{h.Print[0].Session, h.Print[1].Session}, fmt.Sprint([]string{other.ref.ID, f.ref.ID}))
	f.equal("left unconfirmed", len(f.load().Feedback)+len(other.load().Feedback), "0")
}

func TestOrderSurvivesAClockThatWasSetBack(t *testing.T) {
	f := newFixture(t)
	f.play(finding("A"), reply("T1", "first"))
	at := fmt.Sprintf(`"at":"%d-`, time.Now().UTC().Year())
	f.overwrite(f.file("sessions"), strings.ReplaceAll(content(f.file("sessions")), at, `"at":"2999-`))
	f.do(reply("T1", "second")...)
	f.hears("replied T1 first; replied T1 second")
}

func TestEveryResultNamesWhatIsOwed(t *testing.T) {
	f := newFixture(t)
	f.play(findings(1, 3), reply("T1", "a"), reply("T2", "b"))
	f.hears("replied T1 a; replied T2 b")
	f.apply(Update{Thread: "T1", Progress: Done}, Update{Thread: "T2", Progress: Working})
	h := f.hears("")
	f.equal("unanswered and owed", fmt.Sprint(len(h.Asked), h.Owed), "1 ["+f.ref.ID+"/T2]")
}

func TestOrphansAreNamedAndTakenOverWithTheirNote(t *testing.T) {
	f := newFixture(t)
	codex := f.as(f.start("codex"))
	f.apply(findings(1, 2)...)
	f.equal("orphans of a living agent", codex.hears("").Orphans, "[]")
	f.must(f.agent.Close())
	f.do(choose("T1", "Fix"), choose("T2", "Skip"), Write{Text: "be quick"}, Send{})
	f.equal("orphans", len(codex.hears("").Orphans), "2")
	codex.apply(Update{Thread: "T1", Progress: Working})
	h := codex.hears("replied T1 Fix; added a note be quick")
	f.equal("inherited, and orphans left", fmt.Sprint(h.Print[0].Inherited, h.Orphans), "true ["+f.ref.ID+"/T2]")
}

func TestAnHeirFindsTheProjectsOtherSessions(t *testing.T) {
	f := newFixture(t)
	open, closed := f.named("open"), f.named("closed")
	open.play(finding("A"), reply("T1", "yes"))
	closed.play(finding("B"), reply("T1", "yes"))
	f.must(f.store.CloseSession(closed.ref))
	f.must(f.agent.Close())

	elsewhere := *f
	elsewhere.ref, _ = f.store.Find("/elsewhere/shop-api", "")
	elsewhere.as(elsewhere.start("claude")).hears("")
	f.as(f.start("claude")).hears("replied T1 yes; replied T1 yes")
	f.equal("still closed", closed.load().Closed.IsZero(), "false")
}

func TestAReceiptIsTakenInAnyCase(t *testing.T) {
	f := newFixture(t)
	f.play(finding("A"), reply("T1", "yes"))
	f.agent.Ack(" " + strings.ToUpper(f.agent.Collect(ample).Receipt))
	f.hears("")
}
