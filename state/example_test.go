package state_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
)

// An agent asks, the person answers, and the agent hears of it.
func Example() {
	store, ref, remove := temporaryHome()
	defer remove()

	agent := store.NewAgent(ref)
	defer agent.Close()
	agent.Begin("claude")
	must(agent.Apply(ref, state.Post{Title: "Missing index", QuickReplies: []string{"Fix", "Skip"}}))

	must(store.Do(ref, state.CLI, state.Choose{Thread: "T1", Choices: []string{"Fix"}}, state.Send{}))

	handover, _ := agent.Wait(context.Background(), time.Minute, plentyOfRoom)
	for _, notice := range handover.Print {
		fmt.Println(notice.Thread, notice.Verb, notice.Label)
	}
	// Output: T1 replied Fix
}

// What the person picks or types is a draft, which no agent sees until it is sent.
func ExampleStore_Do() {
	store, ref, remove := temporaryHome()
	defer remove()
	agent := store.NewAgent(ref)
	defer agent.Close()
	agent.Begin("claude")
	must(agent.Apply(ref, state.Post{Title: "Which queue?", Options: []state.OptionChange{{Label: "Outbox"}, {Label: "Kafka"}}}))

	must(store.Do(ref, state.Terminal, state.Choose{Thread: "T1", Choices: []string{"Kafka"}}))
	must(store.Do(ref, state.Terminal, state.Undo{}))
	outcome := must(store.Do(ref, state.Terminal, state.Choose{Thread: "T1", Choices: []string{"Outbox"}}))
	fmt.Println("drafts:", len(outcome.Staged()), "heard:", len(agent.Collect(plentyOfRoom).Print))

	outcome = must(store.Do(ref, state.Terminal, state.Send{}))
	fmt.Println("drafts:", len(outcome.Staged()), "heard:", len(agent.Collect(plentyOfRoom).Print))
	fmt.Println("answer:", outcome.Thread("T1").Answer())
	// Output:
	// drafts: 1 heard: 0
	// drafts: 0 heard: 1
	// answer: Outbox
}

// One call's changes are made together or not at all.
func ExampleAgent_Apply() {
	store, ref, remove := temporaryHome()
	defer remove()
	agent := store.NewAgent(ref)
	defer agent.Close()
	agent.Begin("claude")
	must(agent.Apply(ref, state.Post{Title: "Missing index"}))

	_, err := agent.Apply(ref, state.Update{Thread: "T1", Status: state.Resolved}, state.Update{Thread: "T9", Status: state.Resolved})
	fmt.Println(errors.Is(err, state.ErrNotFound), must(store.Read(ref)).Thread("T1").Status)

	must(agent.Apply(ref, state.Update{Thread: "T1", Message: "Added it.", Status: state.Resolved}))
	fmt.Println(must(store.Read(ref)).Thread("T1").Status)
	// Output:
	// true open
	// resolved
}

// A result may never be read, so feedback comes again until the agent confirms it.
func ExampleAgent_Ack() {
	store, ref, remove := temporaryHome()
	defer remove()
	agent := store.NewAgent(ref)
	defer agent.Close()
	agent.Begin("claude")
	must(store.Do(ref, state.CLI, state.SendNote{Text: "Leave the schema alone."}))

	first := agent.Collect(plentyOfRoom)
	second := agent.Collect(plentyOfRoom)
	fmt.Println(first.Print[0].Text, first.Print[0].Repeat)
	fmt.Println(second.Print[0].Text, second.Print[0].Repeat)

	agent.Ack(second.Receipt)
	fmt.Println("unconfirmed:", len(must(store.Read(ref)).Feedback))
	// Output:
	// Leave the schema alone. false
	// Leave the schema alone. true
	// unconfirmed: 0
}

// The person reviews a document, and comments on one of its lines.
func ExampleTexts_PointerKey() {
	store, ref, remove := temporaryHome()
	defer remove()
	plan := must(state.GivenSubject([]byte("# Plan\n\nDrop the table.\n")))
	outcome := must(store.Do(ref, state.CLI, state.StartReview{Subject: plan}))
	review := outcome.Thread(outcome.Started)

	line := must(store.Texts.PointerKey(ref.Project, review, state.Pointer{Lines: "3"}, state.Remark))
	outcome = must(store.Do(ref, state.CLI, state.Write{Thread: review.ID, Anchor: line, Text: "Back it up first."}, state.Send{}))

	comment := outcome.Thread(review.ID).Messages[0].Comments[0]
	fmt.Printf("%s on line %d: %s\n", comment.ID, comment.Place.From, comment.Text)
	// Output: C1 on line 3: Back it up first.
}

// A view loads the session again at each hint, whichever process made the change.
func ExampleStore_Watch() {
	store, ref, remove := temporaryHome()
	defer remove()
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	hints := store.Watch(ctx)

	elsewhere := state.NewStore(store.Home())
	must(elsewhere.Do(ref, state.CLI, state.SendNote{Text: "Back at two."}))

	for range hints {
		if snapshot := must(store.Load(ref)); len(snapshot.Notes) > 0 {
			fmt.Println(snapshot.Notes[0].Text)
			break
		}
	}
	// Output: Back at two.
}

// A new answer to the same question supersedes the old one, which stays on record.
func ExampleStore_Decide() {
	store, ref, remove := temporaryHome()
	defer remove()
	for _, answer := range []string{"Kafka", "An outbox table"} {
		must(store.Decide(ref.Project, state.Decision{Topic: "Queue", Question: "Which queue does billing use?", Answer: answer}))
	}
	for _, decision := range must(store.Decisions(ref.Project)) {
		fmt.Println(decision.ID, decision.Answer, decision.Standing())
	}
	// Output:
	// D1 Kafka false
	// D2 An outbox table true
}

// An export can be imported into any session, and adds nothing twice.
func ExampleStore_Import() {
	store, ref, remove := temporaryHome()
	defer remove()
	agent := store.NewAgent(ref)
	defer agent.Close()
	agent.Begin("claude")
	must(agent.Apply(ref, state.Post{Title: "Missing index"}))
	exported := must(must(store.Export(ref)).JSON())

	other := must(store.Find(ref.Project, "billing"))
	for range 2 {
		must(store.Import(other, must(state.ParseImport("export.json", bytes.NewReader(exported)))))
	}
	for _, thread := range must(store.Read(other)).Threads {
		fmt.Println(thread.ID, thread.Title)
	}
	// Output: T1 Missing index
}

// plentyOfRoom lets a result carry a hundred notices.
var plentyOfRoom = state.Room{Bytes: 100, Size: func(state.Notice) int { return 1 }}

// temporaryHome returns an empty store, and the default session of a project.
func temporaryHome() (store *state.Store, ref state.Ref, remove func()) {
	project := must(os.MkdirTemp("", "shop-api"))
	store = state.NewStore(filepath.Join(project, "home"))
	return store, must(store.Find(project, "")), func() {
		store.Close()
		os.RemoveAll(project)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
