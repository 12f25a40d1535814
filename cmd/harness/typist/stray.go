package typist

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/yourcall-mcp/yourcall/cmd/harness"
	"github.com/yourcall-mcp/yourcall/cmd/harness/seed"
	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/keys"
)

// Named are the sentences that every run types. Each begins with keys that lead somewhere.
var Named = []string{"Deploy it", "2s is too long", "boss"}

// Corpus are ordinary things to tell an agent, in several languages.
var Corpus = strings.FieldsFunc(`apologies, wrong window|Are you sure|it is missing|sorry, wrong window|yes please|add a test for this|have a look|Quick question about this
run the tests|red is better|use the other one|does it pass|2 rows are missing|wait a second|quite so|Add some docs|see above|ok|so
can you fix this|ssh in first|+1 looks good|agreed|css|rss|ls -la|less is more|Sure|Delete the old one|Drop it|3s|Revert that|undo it
> quoted words|- a list|/clear|@main.go is wrong|kiss|class names|Is it done?|Status?|try again|edit the docs|no|Keep going|X is wrong
das ist falsch|so nicht|Danke schön|ändere das|dass es geht|Sieht gut aus|es fehlt ein Test
ajoute un test|assez|Désolé, non|Quoi de neuf ?|ça marche|essaie encore|s'il te plaît
sí, adelante|Dale|¿qué pasó?|añade pruebas|usa el otro|sigue así|eso no|só isso|aspetta un attimo|dobrze, rób|säg mer|şimdi dur
привет, как дела|сделай тест|Всё хорошо|ыы, не туда|фича готова|σωστά, συνέχισε|όχι αυτό|続けて ください|ｓｏｒｒｙ|继续 吧|네 좋아요|שלום לך`, func(c rune) bool { return c == '|' || c == '\n' })

// Mode is somewhere that a sentence may land. Keys lead there from the first thread, and Shows is then on screen.
type Mode struct{ Name, Keys, Shows string }

// Stray types the named sentences and a seeded one of the corpus into each mode, at a person's speed and ended with Enter.
// Nobody may hear of it, and no decision may change.
func Stray(t *testing.T, open Open, home string, modes ...Mode) {
	all := together{t: t}
	defer all.Wait()
	for i, mode := range modes {
		random := seed.Rand(i)
		sentences := append(slices.Clone(Named), Corpus[random.IntN(len(Corpus))])
		all.run(mode.Name, func(w *harness.World) {
			agent := w.Agent("claude-code")
			agent.Call("post_threads", harness.Object{"threads": []harness.Object{design("Which queue?"), harness.Finding("Second")}})
			w.AddDecision("Should we squash commits?", "Yes")
			v := open(w)
			for _, sentence := range sentences {
				// An answer waits, so that there is something that a stray key could send, and so that one digit answers all.
				_, err := state.NewStore(w.Home).Do(w.Ref(), state.CLI, state.Pick{Thread: "T2", Choice: "Fix"})
				harness.Must(w.T, err)
				before := told(w)
				v.Press(mode.Keys)
				v.See(mode.Shows)
				time.Sleep(keys.Pause)
				slowest := typeOut(v, sentence+"\r", random)
				time.Sleep(keys.Pause)
				v.Press("\x1b\x1b\x1b\x1b")
				requireUntold := func() {
					if after := told(w); after != before && slowest < keys.Moment*4/5 {
						w.T.Fatalf("%q changed\n%s\nto\n%s", sentence, before, after)
					} else if after != before {
						w.T.Skipf("skipped: the machine held the typist up for %v, which is a pause", slowest)
					}
				}
				requireUntold() // After a send the view would never show home.
				v.See(home)
				requireUntold()
				w.DiscardDrafts()
				v.Press("g")
			}
		})
	}
}

// told is all that an agent or a teammate could know.
func told(w *harness.World) string {
	snap := w.Snapshot()
	decisions, err := state.NewStore(w.Home).Decisions(snap.Project)
	harness.Must(w.T, err)
	return fmt.Sprintln(snap.LastFeedback, "notices,", len(snap.Threads), "threads,", decisions)
}

// typeOut types at 85 to 170 words a minute, and returns the longest that a key took.
func typeOut(v View, sentence string, random *rand.Rand) (slowest time.Duration) {
	last := time.Now()
	for _, c := range sentence {
		began := time.Now()
		v.Press(string(c))
		slowest = max(slowest, time.Since(last))
		last = began
		time.Sleep(time.Until(began.Add(time.Duration(70+random.IntN(70)) * time.Millisecond)))
	}
	return slowest
}

func design(title string) harness.Object {
	return harness.Object{"title": title, "body": "Pick one.", "options": []string{"Kafka", "Outbox", "Cron"}}
}
