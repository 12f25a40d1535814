package state

import (
	"context"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"
)

// plant writes a member that this version does not know before the first member that is given.
func (f *fixture) plant(path, before, name string) {
	f.t.Helper()
	file := content(path)
	f.equal("there is "+before, strings.Contains(file, before), "true")
	f.overwrite(path, strings.Replace(file, before, `"`+name+`":{"n":[1]},`+before, 1))
}

var planted = regexp.MustCompile(`"(new_\w+)":\s*\{\s*"n"`)

func plantedIn(file string) (names []string) {
	for _, match := range planted.FindAllStringSubmatch(file, -1) {
		names = append(names, match[1])
	}
	return names
}

func TestEveryStructInAFileKeepsUnknownMembers(t *testing.T) {
	var check func(reflect.Type)
	check = func(typ reflect.Type) {
		switch typ.Kind() {
		case reflect.Pointer, reflect.Slice, reflect.Map:
			check(typ.Elem())
		case reflect.Struct:
			if _, keeps := typ.FieldByName("unknown"); !keeps && typ != reflect.TypeFor[time.Time]() {
				t.Errorf("%s does not embed unknown", typ)
			}
			for field := range typ.Fields() {
				if field.Tag.Get("json") != "" {
					check(field.Type)
				}
			}
		}
	}
	for _, file := range []document{new(Session), new(volume), new(Drafts), new(decisionFile), new(preferencesFile)} {
		check(reflect.TypeOf(file))
	}
}

func TestUnknownMembersSurviveEveryKindOfFileBeingRewritten(t *testing.T) {
	f := releasedHome(t)
	decisions, volume := f.store.decisionsPath(f.ref.Project), f.store.home.Volume(f.ref.ID, 0)
	paths := []string{f.file("sessions"), f.file("drafts"), decisions, volume, f.store.home.GlobalPreferences()}
	for _, path := range paths {
		f.plant(path, `"format":1`, "new_top")
	}
	f.plant(f.file("sessions"), `"label":"Events"`, "new_option")
	f.plant(f.file("sessions"), `"verb":"eliminated"`, "new_feedback")
	f.plant(f.file("drafts"), `"choices":["Skip"]`, "new_draft")
	f.plant(decisions, `"topic"`, "new_decision")
	f.plant(volume, `"title":"Old 2"`, "new_thread")

	f.play(Recommend{Option: "T226.2"}, Write{Thread: "T229", Text: "more"}, findings(1, 30))
	for n := 231; n <= 260; n++ {
		f.play(Update{Thread: threadID(n), Status: Resolved})
	}
	f.play(Retire{"D1"})
	f.must(f.store.SetPreferences(GlobalScope, f.ref.Project, map[string]string{"uiux_style": "plain"}))
	for i, want := range []string{
		"[new_option new_feedback new_top]", "[new_draft new_top]", "[new_decision new_top]", "[new_thread new_top]", "[new_top]",
	} {
		f.equal(paths[i], plantedIn(content(paths[i])), want)
		f.equal("its format", formatOf(paths[i]), "3")
	}
}

// An unknown member stands for any field that is added later: no rule can have listed it.
func TestANewFieldSurvivesSendAskingAgainExportAndImport(t *testing.T) {
	f := newFixture(t)
	post := design()
	post.Body = "## Risks"
	f.play(post, Write{Thread: "T1", Anchor: "risks", Text: "Which?"})
	f.plant(f.file("sessions"), `"title"`, "new_thread")
	f.plant(f.file("drafts"), `"anchor"`, "new_comment")
	f.play(Discard{"T1"}, Undo{}, Write{Thread: "T1", Anchor: "risks", Text: "Which ones?"})
	f.play(sent(choose("T1", "Outbox")), sent(Mark{Thread: "T1", Status: Open}))
	const want = "[new_comment new_thread new_thread]"
	f.equal("the session", plantedIn(content(f.file("sessions"))), want)
	f.equal("the export", plantedIn(f.exported()), want)
	other := newFixture(t)
	other.imports(f.exported())
	other.equal("the import", plantedIn(content(other.file("sessions"))), want)
}

func TestAWaitOnANewerFileEndsAtOnce(t *testing.T) {
	for name, edit := range map[string][2]string{"a format": {`"format":3`, `"format":99`}, "a status": {`"open"`, `"ajar"`}} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			lead := f.named("lead").openInbox()
			id := lead.ask(from("di", whichDatabase))
			f.play(finding("A"), finding("B"))
			ends, failures := make(chan WaitEnd), make(chan error)
			go func() { _, end := f.agent.Wait(context.Background(), patience, ample); ends <- end }()
			go func() { _, err := lead.inbox.Await(context.Background(), id, patience, nil); failures <- err }()
			f.eventually("the agent waits", func() bool { return f.agent.self().Listening })
			for _, path := range []string{f.file("sessions"), lead.file("sessions")} {
				f.overwrite(path, strings.Replace(content(path), edit[0], edit[1], 1))
			}
			if end, err := <-ends, <-failures; end != Outdated || !isNewer(err) {
				t.Errorf("the waits ended with %v and %v", end, err)
			}
			f.equal("a hook is told", isNewer(f.store.Pending(f.agent.self()).Newer), "true")
			for _, damage := range f.store.Check() {
				if _, err := f.store.Restore(damage); !damage.Newer || err == nil {
					t.Errorf("%s was taken for damaged", damage.Path)
				}
			}
		})
	}
}
