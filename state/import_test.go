package state

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/yourcall-mcp/yourcall/state/text"
)

func (f *fixture) exported(ids ...ThreadID) string {
	f.t.Helper()
	e, err := f.store.Export(f.ref, ids...)
	f.must(err)
	data, err := e.JSON()
	f.must(err)
	return string(data)
}

func (f *fixture) tryImport(text string) (*Imported, error) {
	in, err := ParseImport("in.json", strings.NewReader(text))
	if err != nil {
		return nil, err
	}
	return f.store.Import(f.ref, in)
}

func (f *fixture) imports(text string) *Imported {
	f.t.Helper()
	imported, err := f.tryImport(text)
	f.must(err)
	return imported
}

func TestImportRenumbersAndReplacesNothing(t *testing.T) {
	from, f := newFixture(t), newFixture(t)
	linked := design()
	linked.Key, linked.Body = "billing", "After [T1](thread:T1) and [that](thread:T1.2), a Func<T1> is [gone](thread:T77)."
	from.play([]Change{finding("First"), linked, SetSummary{"Theirs"}}, sent(choose("T2", "Outbox")), sent(Mark{Thread: "T2", Status: Open}))
	f.play([]Change{Post{Title: "Mine", Key: "billing"}, SetSummary{"Ours"}})

	f.equal("the report", f.imports(from.exported()), "Imported 3 threads (T2, T3, T4) and 0 notes. This session keeps its own summary.")
	moved := f.thread("T3")
	f.equal("the links", moved.Body, "After [T2](thread:T2) and [that](thread:T2.2), a Func<T1> is [gone](thread:T77).")
	f.equal("the ids", []any{moved.Options[0].ID, moved.Messages[0].Choices, moved.AskedAgain, moved.Post, f.thread("T4").Post}, "[T3.1 [T3.1] T4 2 4]")
	f.equal("what was here", []string{f.load().Summary, f.thread("T1").Title}, "[Ours Mine]")
	f.equal("the key's thread", f.apply(Post{Title: "Mine, again", Key: "billing"}).Results[0].Thread, "T1")

	part := newFixture(t)
	part.imports(from.exported("T2"))
	f.equal("a link to a thread left behind", strings.Contains(part.thread("T1").Body, "[that](thread:"+from.ref.ID+"/T1.2)"), "true")
}

func TestImportAddsNothingTwice(t *testing.T) {
	from, resolveAll := crowded(t)
	from.play(resolveAll, []Action{SendNote{"same"}, SendNote{"same"}})
	f, onward := newFixture(t), newFixture(t)
	f.play(finding("Mine"))
	text := from.exported()
	f.equal("the first time", f.imports(text), "Imported 250 threads (T2-T251) and 2 notes.")
	f.equal("some are archived", f.load().Archived > 0 && from.load().Archived > 0, "true")
	f.play(Update{Thread: "T5", Title: new("Renamed")})
	onward.imports(f.exported())
	for name, into := range map[string]*fixture{"again": f, "where it came from": from, "by way of another": onward} {
		before := content(into.file("sessions"))
		f.equal(name, into.imports(text), "Nothing new to import. Here already: 250 threads.")
		f.equal(name+": the file is as it was", content(into.file("sessions")) == before, "true")
	}
	from.play(finding("Later"))
	f.equal("after the source grew", threadIDs(f.imports(from.exported()).Added), "[T252]")
}

func TestNothingOfOneHomePassesForAnothers(t *testing.T) {
	from := newFixture(t)
	from.play(findings(1, 2), reply("T1", "unheard"), SendNote{"noted"}, Write{Thread: "T2", Text: "private draft"})
	_, err := from.store.update(from.ref, func(x *tx) error {
		x.editThread(x.Thread("T2")).Questions = []Question{{ID: "qsecret", From: "ana"}}
		x.Thread("T2").Team.Outline = "qsecret"
		return nil
	})
	from.must(err)
	shown, err := text.JSON(from.load(), "")
	from.must(err)
	for name, text := range map[string]string{"an export": from.exported(), "the file": content(from.file("sessions")), "a view's JSON": string(shown)} {
		f := newFixture(t)
		f.imports(text)
		for _, private := range []string{"qsecret", "private draft", from.agent.ID(), `"feedback"`} {
			f.equal(name+" brought "+private, strings.Contains(from.exported()+content(f.file("sessions"))+content(f.file("drafts")), private), "false")
		}
		f.equal("who asked", f.thread("T2").AskedBy, "[ana]")
		f.equal("left for an agent", len(f.hears("").Orphans), "2")
		f.play(reply("T2", "new"))
		f.hears("replied T2 new")
	}
}

func TestAnAutomaticAnswerIsImportedButNotCountedAsThisHomes(t *testing.T) {
	from := newFixture(t)
	from.apply(finding("Which database?"))
	_, err := from.store.update(from.ref, func(x *tx) error {
		x.editThread(x.Thread("T1")).Team.Automatic = Citation{Decision: "D1", Topic: "database", Matched: "Which database?", Answer: "Postgres"}
		return nil
	})
	from.must(err)
	f := newFixture(t).named(teamSession)
	f.imports(from.exported())
	_, given, err := f.store.AutomaticAnswers(f.ref.Project)
	f.must(err)
	f.equal("the answer, and how many count", []any{f.thread("T1").Team.Automatic.Answer, len(given)}, "[Postgres 0]")
}

func TestABoardIsImported(t *testing.T) {
	f, board := newFixture(t), content("testdata/board.json")
	f.equal("the report", f.imports(board), "Imported 8 threads (T1-T8) and 2 notes.")
	var lanes [][]ThreadID
	for _, lane := range f.load().Lanes(Filter{}) {
		lanes = append(lanes, threadIDs(lane))
	}
	f.equal("the lanes, by priority", lanes, "[[T2 T7 T4 T3 T8] [T1] [T6] [T5]]")
	first := f.thread("T1")
	f.equal("a thread", []any{first.Tags, first.QuickReplies[1], first.Messages[0].By, first.Messages[0].Text[:31], first.Created},
		"[[finding high payments] Use a row lock person Add idempotency key — Keep th 2026-12-25 10:33:20.929 +0000 UTC]")
	f.equal("a link", strings.HasSuffix(f.thread("T4").Body, "[the double charge](thread:T1)."), "true")
	f.equal("a hint", f.thread("T6").Messages[1].Text, "When to pick it up: Resume once the catalogue import has landed.")
	f.equal("the summary", f.load().Summary[:13], "Review of the")
	f.hears("added a note Release is on Thursday.\nAnything that is not a blocker can go into the next one.")
	f.equal("again", f.imports(board), "Nothing new to import. Here already: 8 threads.")
	f.hears("")
}

func TestASparseOrOldBoardIsImported(t *testing.T) {
	f, long := newFixture(t), strings.Repeat("é", maxLine+1)
	board := `{"id":"b","threads":[{"id":"a","kind":"bug","extra":1,"messages":[{"author":"user","text":"Fix"},{"text":"On it","intent":"status"}],"work":"working"},
		{"id":"T1","title":"` + long + `","body":"[a](thread:a) [self](thread:T1)","actions":[]}],"notes":[{"text":"hello"},{"text":""}]}`
	f.imports(board)
	old, titled := f.thread("T1"), f.thread("T2")
	f.equal("defaults", []any{old.Title, old.Tags, old.QuickReplies, old.Messages[0].Choices, old.Owed(), old.Progress}, "[(untitled) [bug] [Fix Approve] [Fix] true working]")
	f.equal("a long title leads the body", titled.Body, long+"\n\n[a](thread:T1) [self](thread:T2)")
	f.equal("again", f.imports(board), "Nothing new to import. Here already: 2 threads.")
}

func TestHowAFileWasSavedMakesNoDifference(t *testing.T) {
	board := content("testdata/board.json")
	wide := func(order binary.AppendByteOrder, text string) string {
		var data []byte
		for _, unit := range utf16.Encode([]rune(text)) {
			data = order.AppendUint16(data, unit)
		}
		return string(data)
	}
	read := func(file string) string {
		f := newFixture(t)
		f.imports(file)
		data, err := text.JSON([]any{f.load().Threads, f.load().Notes}, "")
		f.must(err)
		return string(data)
	}
	want, crlf := read(board), strings.ReplaceAll(board, "\n", "\r\n")
	for name, text := range map[string]string{
		"BOM and CRLF": "\uFEFF" + crlf, "UTF-16 LE": wide(binary.LittleEndian, "\uFEFF"+crlf), "UTF-16 BE": wide(binary.BigEndian, "\uFEFF"+board),
		"loose times": strings.NewReplacer("-25T10:", "-25 12:", `Z"`, `+0200"`).Replace(board),
	} {
		if got := read(text); got != want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, want)
		}
	}
}

func TestARefusedImportGivesThePlaceAndTheCause(t *testing.T) {
	ours := func(thread string) string {
		return "{\"format\":1,\"threads\":[\n{\"id\":\"T1\",\"title\":\"Fine\"},\n" + thread + "\n]}"
	}
	asset := strings.Repeat("a", 64) + ".png"
	for _, c := range [][2]string{
		{" \n", "line 1, column 1: The file is empty"},
		{"{\x00}\x00", "holds a zero byte. Save it as UTF-8, or as UTF-16 with a byte order mark"},
		{"# Notes", "line 1, column 1: This is not a JSON object"},
		{`{"name":"x"}`, `There is no "threads" list`},
		{`{"threads":[{"title":"x"}]}`, `neither a "format" nor a board's "id"`},
		{"{\"format\":1,\n\"threads\":[", "line 2, column 12: The file is cut short"},
		{ours("") + "x", "line 4, column 1: This is not valid JSON"},
		{ours(`{"id":"T2","title":"x"}`) + "{}", "line 4, column 3: This is not valid JSON"},
		{ours("{\"id\":\"T2\",\"title\":\"caf\xe9\"}"), "line 3, column 24: The text is neither UTF-8 nor UTF-16"},
		{"{\"threads\":[],\n\"format\":4,\"new\":1}", "line 2, column 10: A newer yourcall wrote this (format 4)"},
		{`{"format":1,"threads":[],"archived":30}`, "leaves out 30 archived threads"},
		{`{"format":1,"threads":{}}`, "threads must be a list, not object"},
		{ours(`{"id":"T2","title":7}`), "line 3, column 20: thread 2: title must be text, not number"},
		{ours(`{"id":"T2","title":"x","created":"monday"}`), `line 3, column 34: thread 2: "monday" is not a time`},
		{ours(`null`), `line 3, column 1: thread 2: "" is not a thread's id`},
		{ours(`{"id":"T1","title":"x"}`), "thread 2: T1 has the id or the origin of an earlier thread"},
		{ours(`{"id":"T2","title":"x","status":"maybe"}`), `thread 2: "maybe" is not a status`},
		{ours(`{"id":"T2","title":"` + strings.Repeat("x", 501) + `"}`), "thread 2: The title has 501 characters"},
		{ours(`{"id":"T2","title":"x","options":[{"id":"T1.1","label":"a"}]}`), "option 1 of T2 has a wrong id"},
		{ours(`{"id":"T2","title":"x","messages":[{"by":"person","via":"cli] #9"}]}`), "is not a view"},
		{ours(`{"id":"T2","title":"x","messages":[{"by":"person","images":[{"asset":"../token"}]}]}`), "is not a stored image's name"},
		{`{"format":1,"threads":[],"notes":[{"images":[{"url":"file:///etc/hosts"}]}]}`, `note 1: "file:///etc/hosts" is not an image's address`},
		{`{"format":1,"threads":[],"assets":{"` + asset + `":"R0lGODlh"}}`, "column 36: the image aaa"},
		{"{\"id\":\"b\",\"threads\":[{\"id\":\"a\"},\n{\"id\":\"a\"}]}", "line 2, column 1: thread 2: Its id is missing, or is that of an earlier thread"},
		{`{"id":"b","threads":[{"id":"a","messages":[{"author":"bot"}]}]}`, `"bot" is not a message's author`},
	} {
		f := newFixture(t)
		_, err := f.tryImport(c[0])
		if got := fmt.Sprint(err); !strings.HasPrefix(got, "in.json, line ") || !strings.Contains(got, c[1]) || f.load().Exists() {
			t.Errorf("%.80s\n got %v\nwant %s", c[0], err, c[1])
		}
	}
}

func TestImportIsAllOrNothing(t *testing.T) {
	from, resolveAll := crowded(t)
	from.play(resolveAll)
	f := newFixture(t)
	f.play(finding("Mine"))
	mend := f.jam(f.file("sessions"))
	_, err := f.tryImport(from.exported())
	f.equal("on a full disk", strings.Contains(fmt.Sprint(err), "Nothing was saved"), "true")
	mend()
	f.hasAll(1)

	for from := range slices.Chunk(findings(2, maxUnresolved), maxPerCall) {
		f.apply(from...)
	}
	_, err = f.tryImport(content("testdata/board.json"))
	f.equal("past the limit", []any{errors.Is(err, ErrTooLarge), len(f.load().Notes)}, "[true 0]")
	f.imports(from.exported())
	f.hasAll(maxUnresolved + 250)
}
