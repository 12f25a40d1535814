package state

import (
	"bytes"
	"errors"
	"strings"
	"testing"
)

// FuzzImport wants of any file either a refusal, or a session that opens again,
// exports, and gains nothing from a second import.
func FuzzImport(f *testing.F) {
	f.Add(`{"id":"b","threads":[{"id":"x","title":"A","body":"[b](thread:x)","messages":[{"author":"user","text":"Fix"}]}],"notes":[{"text":"n"}]}`)
	f.Add(`{"format":1,"id":"s","project":"/p","last_thread":2,"notes":[{"text":"n","images":[{"url":"https://example.com/a"}]}],"threads":[` +
		`{"id":"T2","title":"A","asked_again":"T1","answered_body":"b","options":[{"id":"T2.1","label":"o","status":"selected"}],` +
		`"messages":[{"by":"person","choices":["T2.1"],"comments":[{"anchor":"a","text":"c"}]}],"team":{"automatic":{"decision":"D1"}}}]}`)
	f.Add("\xff\xfe{\x00}\x00")
	f.Fuzz(func(t *testing.T, text string) {
		in, err := ParseImport("the file", strings.NewReader(text))
		if err != nil {
			if !errors.Is(err, ErrInvalid) && !errors.Is(err, ErrTooLarge) {
				t.Fatalf("%v is no refusal", err)
			}
			return
		}
		f := quickFixture(t)
		first, err := f.store.Import(f.ref, in)
		if errors.Is(err, ErrTooLarge) || err == nil && !first.Exists() {
			return
		}
		f.must(err)
		again, err := f.process().store.Import(f.ref, in)
		f.must(err)
		f.equal("a second import", []int{len(again.Added), again.AddedNotes}, "[0 0]")
		e, err := f.process().store.Export(f.ref)
		f.must(err)
		MarkdownOf(e)
		data, err := e.JSON()
		f.must(err)
		_, err = ParseImport("its export", bytes.NewReader(data))
		f.must(err)
	})
}
