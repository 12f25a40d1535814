package state

import (
	"os"
	"testing"
)

// The files under testdata/format1 are as format 1 wrote them. Every later
// version must open them, so they are never edited or made again.

func format1Home(t *testing.T) *fixture {
	f := newFixture(t)
	f.must(f.agent.Close())
	f.must(os.CopyFS(f.store.Home(), os.DirFS("testdata/format1/home")))
	f.ref.Project = "/src/shop-api"
	f = f.named("")
	f.agent = f.start("claude")
	return f
}

func TestFormat1HomeOpens(t *testing.T) {
	f := format1Home(t)
	var listed []any
	for _, l := range f.store.List(true) {
		listed = append(listed, l.Title(), l.Closed.IsZero(), l.Counts, l.Error)
	}
	f.equal("the sessions", listed, "[shop-api true {0 2 1 1 1 0}  shop-api/spike false {1 0 0 0 0 0} ]")
	f.equal("the options", statuses(f.thread("T2")), "[selected eliminated live live]")
	f.equal("the drafts", []string{f.draft("T4").Text, f.draft("").Text}, "[half a sent an unsent note]")
	f.hasAll(4)
	preferences, err := f.store.Preferences(f.ref.Project)
	f.must(err)
	f.equal("the preferences", preferences, "[{uiux_level expert global} {uiux_style dense project} {questioning_style autonomous_review global}]")

	f.hears("replied T3 Fix; added a note Ship on Thursday")
	f.play(Send{[]ThreadID{"T4"}}, finding("New"))
	f.hears("replied T4 half a sent; resolved T4")
	f.hasAll(5)
}

func TestFormat1ExportImports(t *testing.T) {
	text := content("testdata/format1/export.json")
	f := newFixture(t)
	f.equal("into a new home", f.imports(text), "Imported 4 threads (T1, T2, T3, T4) and 1 note.")
	_, _, err := f.store.ReadImage(f.thread("T2").Messages[0].Images[0].Asset)
	f.must(err)
	f.equal("into its own", format1Home(t).imports(text), "Nothing new to import. Here already: 4 threads.")
}

func TestFormat1QuestionsAndDecisionsOpen(t *testing.T) {
	f := newFixture(t)
	f.must(os.CopyFS(f.store.Home(), os.DirFS("testdata/format1/team")))
	f.ref.Project = "/src/shop-api"
	lead := f.named("lead").openInbox()
	for id, want := range map[string]string{
		"q1-6a4si6kmxbrwvphc6jfpimoaw2":     "answered Postgres D1",
		"q2-yczr7ac5lvxqmjrmlqrglpdjiq":     "answered Postgres D1",
		"q3-2lykksbleolnyqv6jf3prnwokx":     "pending",
		lead.ask(from("di", whichDatabase)): "answered Postgres D1",
	} {
		f.equal(id, gist(lead.check(id)), want)
	}
}
