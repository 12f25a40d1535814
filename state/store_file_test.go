package state

import (
	"errors"
	"strings"
	"testing"
)

func TestADamagedOrNewerFileIsNamedAndLeftAlone(t *testing.T) {
	replace := func(old, with string) func(string) string {
		return func(s string) string { return strings.Replace(s, old, with, 1) }
	}
	for name, c := range map[string]struct {
		dir    string
		damage func(string) string
		newer  bool
	}{
		"cut short":          {"sessions", func(s string) string { return s[:len(s)/2] }, false},
		"empty":              {"sessions", func(string) string { return "" }, false},
		"null":               {"sessions", func(string) string { return "null" }, false},
		"twice over":         {"sessions", func(s string) string { return s + s }, false},
		"a wrong type":       {"sessions", replace(`"title":"Billing"`, `"title":7`), false},
		"a null thread":      {"sessions", replace(`"threads":[`, `"threads":[null,`), false},
		"a thread's id":      {"sessions", replace(`"id":"T1"`, `"id":"T9"`), false},
		"an option's id":     {"sessions", replace(`"id":"T1.2"`, `"id":"T1.7"`), false},
		"a status":           {"sessions", replace(`"status":"open"`, `"status":"ajar"`), true},
		"feedback's order":   {"sessions", replace(`"n":1`, `"n":5`), false},
		"another session":    {"sessions", replace(`"id":"shop`, `"id":"other`), false},
		"a higher format":    {"sessions", replace(`"format":3`, `"threads":"moved","format":4`), true},
		"no status":          {"sessions", replace(`"status":"open",`, ``), false},
		"a verb":             {"sessions", replace(`"verb":"eliminated"`, `"verb":"vetoed"`), true},
		"not UTF-8":          {"sessions", replace(`Billing`, "Bill\xe9"), false},
		"drafts cut short":   {"drafts", func(s string) string { return s[:len(s)/2] }, false},
		"a null draft":       {"drafts", replace(`"threads":{`, `"threads":{"T2":null,`), false},
		"drafts of the next": {"drafts", replace(`"format":3`, `"format":4`), true},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			other := f.named("other")
			f.play(design(), Eliminate{Option: "T1.1"}, Write{Thread: "T1", Text: "unsent"})
			path := f.file(c.dir)
			f.overwrite(path, c.damage(content(path)))

			var problem *FileError
			if _, err := f.store.Load(f.ref); !errors.As(err, &problem) || problem.Path != path || problem.Newer != c.newer {
				t.Fatalf("got %v", err)
			}
			f.refuses(nil, path, SendNote{"hello"})
			other.play(finding("A"), reply("T1", "yes"))
			if c.dir == "sessions" {
				f.refuses(nil, path, finding("B"))
				f.equal("errors in the result", len(other.hears("replied T1 yes").Errors), "1")
				list := f.store.List(false)
				f.equal("the list", []any{len(list), list[0].Error, strings.Contains(list[1].Error, path)}, "[2  true]")
			}
		})
	}
}

func TestAFileMayBeReformattedByHand(t *testing.T) {
	f := newFixture(t)
	f.apply(finding("Vec<T>"))
	path := f.file("sessions")
	f.overwrite(path, "\uFEFF"+strings.NewReplacer(`,"`, ",\r\n  \"", "Vec<T>", "Vec<U>").Replace(content(path)))
	f.equal("the title", f.apply(SetSummary{"x"}).Thread("T1").Title, "Vec<U>")
}

func TestTheBackupIsThePreviousVersion(t *testing.T) {
	f := newFixture(t)
	f.apply(finding("A"))
	for _, step := range []any{finding("B"), reply("T1", "yes")} {
		previous := content(f.file("sessions"))
		f.play(step)
		f.equal("the backup", content(f.file("backups")), previous)
	}
	f.overwrite(f.file("sessions"), content(f.file("backups")))
	f.equal("restored", threadIDs(f.load().Threads), "[T1 T2]")
}
