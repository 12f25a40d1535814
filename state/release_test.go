package state

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// testdata/7cb1dc4 is a whole home as that release wrote it. It is never edited or made again.
func releasedHome(t *testing.T) *fixture {
	f := newFixture(t)
	f.must(f.agent.Close())
	f.must(os.CopyFS(f.store.Home(), os.DirFS("testdata/7cb1dc4")))
	f.ref.Project = "/src/shop-api"
	f = f.named("")
	f.agent = f.start("claude")
	return f
}

// jsonFiles returns the paths of the home's files, without the backups.
func (f *fixture) jsonFiles() (paths []string) {
	f.must(filepath.WalkDir(f.store.Home(), func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, ".json") && filepath.Dir(path) != f.store.home.Backups() {
			paths = append(paths, path)
		}
		return err
	}))
	return paths
}

func formatOf(path string) int {
	var file struct{ Format int }
	_ = json.Unmarshal([]byte(content(path)), &file)
	return file.Format
}

func TestEveryFileOfTheReleaseOpensWhole(t *testing.T) {
	f := releasedHome(t)
	f.equal("the damage", f.store.Check(), "[]")
	paths := f.jsonFiles()
	f.equal("the files", len(paths), "8")
	for _, path := range paths {
		var file document = new(Session)
		switch name, _ := filepath.Rel(f.store.Home(), path); {
		case strings.HasSuffix(name, "/0.json"):
			file = new(volume)
		case strings.HasPrefix(name, "drafts"):
			file = new(Drafts)
		case strings.HasPrefix(name, "decisions"):
			file = new(decisionFile)
		case strings.HasPrefix(name, "preferences"):
			file = new(preferencesFile)
		}
		f.must(decode(path, []byte(content(path)), file))
		want := strings.Replace(content(path), `"format":1`, `"format":3`, 1)
		f.must(encode(file, func(data []byte) error { f.equal(path, string(data), want); return nil }))
	}
}

func TestTheReleasesHomeGoesOn(t *testing.T) {
	f := releasedHome(t)
	f.hasAll(230)
	old, err := f.store.Thread(f.load().Session, "T1")
	f.must(err)
	f.equal("an archived answer", old.Answer().String()+" "+old.Answer().Replies[0].Words, "Fix Concurrently.")
	f.hears("replied T227 Fix; attached an image T227; added a note Ship on Thursday.; eliminated T226 Direct It loses orders.; replied T1 No.")

	outcome := f.do(Send{})
	f.equal("sent and held", []any{outcome.Sent, outcome.Held}, "[[T226] [T229]]")
	f.hears("selected T226 Outbox; commented T226 risks Make it idempotent.; added a note An unsent note.")
	f.play(finding("New"), Update{Thread: "T1", Message: "Done."})
	f.hasAll(231)

	lead := f.named("lead").openInbox()
	const answered, pending = "q1-srj2ot4t4bxzbtwyfqly27i3va", "q2-2z7x47aao3pihq2dk6kvtbdbtx"
	f.equal("before", []string{gist(lead.check(answered)), gist(lead.check(pending))}, "[answered Postgres D1 pending]")
	lead.play(reply("T2", "100"))
	f.equal("the pending question", gist(lead.check(pending)), "answered 100")
	f.equal("the decision", gist(lead.check(lead.ask(from("di", "Which database should the billing service use?")))), "answered Postgres D1")
	f.equal("the format that is written", formatOf(f.file("sessions")), "3")
}
