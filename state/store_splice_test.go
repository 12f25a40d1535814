package state

import (
	"fmt"
	"strings"
	"testing"
)

func plainJSON(t *testing.T, session *Session) (text string) {
	if err := encode(session, func(data []byte) error { text = string(data); return nil }); err != nil {
		t.Fatal(err)
	}
	return text
}

func TestOnlyChangedThreadsAreReadAgain(t *testing.T) {
	f := newFixture(t)
	f.play(findings(1, 3), design(), SetSummary{`"threads":[{"id":"T1"}]`})
	reader := NewStore(f.store.Home())
	before, err := reader.Read(f.ref)
	f.must(err)
	f.play(reply("T2", "yes"), finding("New"))
	after, err := reader.Read(f.ref)
	f.must(err)
	f.equal("shared", []bool{after.Thread("T1") == before.Thread("T1"), after.Thread("T2") == before.Thread("T2")}, "[true false]")
	f.equal("the file", content(f.file("sessions")), plainJSON(t, after))
}

// FuzzSplice holds the splicer, with a warm memory, to what plain decoding makes of any file.
func FuzzSplice(f *testing.F) {
	const thread = `{"id":"T%d","title":"a","status":"open","turn":"person","post":1,"rev":1}`
	sound := fmt.Sprintf(`{"format":3,"id":"s","project":"/p","created":"2026-01-01T00:00:00Z","threads":[`+thread+`,`+thread+`],"last_thread":3}`, 1, 2)
	for _, edit := range [][2]string{
		{"", ""}, {`"a"`, `"b"`}, {`"T2"`, `"T1"`}, {`}]`, `},]`}, {`},{`, `} , {`}, {`},{`, `}{`}, {`"rev"`, `"mood"`},
		{`"last_thread":3`, `"threads":[],"last_thread":3`}, {`:3}`, `:1}`}, {`:3}`, `:3`}, {`"format":3`, `"format":2`},
	} {
		f.Add(strings.Replace(sound, edit[0], edit[1], 1))
	}
	f.Fuzz(func(t *testing.T, text string) {
		var s splicer
		if _, err := s.decode("s", "s.json", []byte(sound)); err != nil {
			t.Fatal(err)
		}
		got, err := s.decode("s", "s.json", []byte(text))
		want, wantErr := decodeSession("s.json", []byte(text))
		if fmt.Sprint(err) != fmt.Sprint(wantErr) || err == nil && plainJSON(t, got) != plainJSON(t, want) {
			t.Fatalf("got %+v, %v; want %+v, %v", got, err, want, wantErr)
		}
	})
}
