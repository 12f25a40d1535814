package state

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

// homeOf returns a copy of the whole home that a release wrote. Those in testdata are never edited or made again.
func homeOf(t *testing.T, release string) *fixture {
	f := newFixture(t)
	f.must(f.agent.Close())
	f.must(os.CopyFS(f.store.Home(), os.DirFS(filepath.Join("testdata", release))))
	f.ref.Project = "/src/shop-api"
	return f.named("")
}

// releasedHome is the home of release 7cb1dc4, with a new agent.
func releasedHome(t *testing.T) *fixture {
	f := homeOf(t, "7cb1dc4")
	return f.as(f.start("claude"))
}

// documents returns an empty document of the right kind for each of the home's files that has a format, by path.
func (f *fixture) documents() map[string]document {
	found := map[string]document{}
	for pattern, empty := range map[string]func() document{
		"sessions/*.json":             func() document { return new(Session) },
		"archive/*.json":              func() document { return new(Session) },
		"backups/*.json":              func() document { return new(Session) },
		"archive/*/*.json":            func() document { return new(volume) },
		"drafts/*.json":               func() document { return new(Drafts) },
		"decisions/*.json":            func() document { return new(decisionFile) },
		"preferences/*.json":          func() document { return new(preferencesFile) },
		"preferences/projects/*.json": func() document { return new(preferencesFile) },
	} {
		paths, err := filepath.Glob(filepath.Join(f.store.Home(), pattern))
		f.must(err)
		for _, path := range paths {
			if !strings.Contains(fileID(path), ".") { // A dated backup is an export, which only an import reads.
				found[path] = empty()
			}
		}
	}
	return found
}

func formatOf(path string) int {
	var file struct{ Format int }
	_ = json.Unmarshal([]byte(content(path)), &file)
	return file.Format
}

func TestEveryFileOfEachReleaseOpensWhole(t *testing.T) {
	for release, files := range map[string]string{"7cb1dc4": "10", "8a45ebd": "11"} {
		t.Run(release, func(t *testing.T) {
			f := homeOf(t, release)
			f.equal("the damage", f.store.Check(), "[]")
			documents := f.documents()
			f.equal("the files", len(documents), files)
			for path, file := range documents {
				f.must(decode(path, []byte(content(path)), file))
				var got, want map[string]any
				f.must(encode(file, func(data []byte) error { return json.Unmarshal(data, &got) }))
				f.must(json.Unmarshal([]byte(content(path)), &want))
				want["format"] = float64(presentFormat)
				if jottings, _ := want["jottings"].(map[string]any); jottings["undo steps"] != nil {
					var steps []any
					f.must(json.Unmarshal([]byte(jottings["undo steps"].(string)), &steps))
					want["undo"] = steps
					delete(want, "jottings")
				}
				if !reflect.DeepEqual(got, want) {
					t.Errorf("%s:\n got %v\nwant %v", path, got, want)
				}
			}
		})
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

func TestTheSecondReleasesDraftsDecisionsAndClosedSessionGoOn(t *testing.T) {
	f := homeOf(t, "8a45ebd")
	triage := f.named("triage")
	triage.play(Undo{})
	f.equal("sent after a parked step is undone", triage.do(Send{}).Sent, "[T1]")

	f.wantPreferences("", "plain", "one at a time")
	f.wantDecisions("D1 Kafka", "D2 Postgres")
	f.equal("the files of decisions", names(f.store.home.Decisions(), "", ".json"), "[shop-api-43f29a]")
	f.decide(whenDeploy, "Weekdays")
	f.wantDecisions("D1 Kafka", "D2 Postgres", "D3 Weekdays")

	spike := f.named("spike")
	f.equal("closed", spike.load().Closed.IsZero(), "false")
	f.wantLog(f.ref.Project, "shop-api/triage: Missing index", "shop-api/spike: "+whichQueue, "shop-api: Rollout",
		"shop-api: A diff", "shop-api: Cart", "shop-api: Payments", "shop-api: Migration plan")
	spike.play(reply("T1", "With three brokers."))
	f.equal("reopened", spike.load().Closed.IsZero(), "true")
}
