package hook_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
	"github.com/yourcall-mcp/yourcall/state"
)

func wakeLine(about string) string {
	return "[User left feedback in yourcall, about " + about + "] Call wait_for_feedback."
}

// untilQueued waits until Codex has been given exactly the lines about those things.
func (r *replay) untilQueued(about ...string) {
	r.t.Helper()
	want := ""
	for _, a := range about {
		want += "queue --thread one --message " + wakeLine(a) + "\n"
	}
	var got []byte
	Eventually(r.t, "a wake", func() bool {
		got, _ = os.ReadFile(filepath.Join(r.UserDir, "queued"))
		return strings.Count(string(got), "\n") >= len(about)
	})
	if string(got) != want {
		r.t.Fatalf("want %q\ngot %q", want, got)
	}
}

func (r *replay) wakeable() bool {
	store := state.NewStore(r.Home)
	return slices.ContainsFunc(store.Agents(), func(p state.Presence) bool { return store.Hooks(p.ID).Wakeable })
}

func (r *replay) wantWakeable(want bool) {
	r.t.Helper()
	if r.wakeable() != want {
		r.t.Fatalf("wakeable should be %v", want)
	}
}

func TestASendWakesAnIdleCodexOnce(t *testing.T) {
	r := served(t, "codex")
	r.play(r.prompt("Build it"), r.stop("", "1. Which name?"))
	r.wantWakeable(true)
	r.Run("comment", "T1", "1", "--text", "Secret words")
	r.Run("send")
	r.untilQueued("T1")

	// The model ignores the line, and then its API fails. Neither wakes it again.
	r.turn = "second"
	r.play(r.prompt(wakeLine("T1")))
	r.writes(r.codexSays("task_complete", Object{"error": Object{"message": "Over the limit"}}))
	r.UntilDoing(state.DoingFailed, "Over the limit")
	if title := r.OwnThread().Title; title != "Build it" {
		t.Fatalf("the wake made the title %q", title)
	}
	r.Run("note", "Go on")
	r.untilQueued("T1", "T1, a note")
}

func TestCodexIsWokenForAnAnswerThatItsAbandonedWaitTook(t *testing.T) {
	r := served(t, "codex")
	r.play(r.prompt("Build it"))
	r.server.Call("post_threads", TwoSecrets)
	Contains(t, r.server.Poll(), "you will be woken")
	abandoned := r.server.Start("wait_for_feedback", Object{})
	r.UntilListening(1)
	r.play(r.stop("", "Asked."), r.ran())
	r.Run("reply", "T2", "--text", "Unheard")
	abandoned.Result()
	r.untilQueued("T2")
}

func TestCodexIsNotWokenWhereALineWouldGoAstray(t *testing.T) {
	t.Parallel()
	for name, end := range map[string]func(*replay) Object{
		"Esc":  func(r *replay) Object { return r.event("Interrupt") },
		"quit": func(r *replay) Object { return r.event("SessionEnd") },
		"dialog": func(r *replay) Object {
			r.writes(r.codexSays("item_completed", Object{"item": Object{"type": "Plan", "text": indexPlan}}))
			return r.event("Stop-after-plan")
		},
	} {
		for _, builtin := range []string{"auto", "off"} {
			t.Run(name+" "+builtin, func(t *testing.T) {
				r := newReplay(t, "codex")
				r.builtin(builtin)
				r.serve().play(r.prompt("Build it"))
				r.wantWakeable(true)
				r.play(end(r))
				r.wantWakeable(false)
				r.turn = "second"
				r.play(r.prompt("Go on"), r.stop("", "Built."))
				r.wantWakeable(true)
			})
		}
	}
}

func TestAWakeThatFailsLeavesItToThePerson(t *testing.T) {
	r := served(t, "codex")
	r.Write(filepath.Join(r.UserDir, "broken"), "")
	r.play(r.prompt("Build it"), r.stop("", "Built."))
	r.Run("note", "Go on")
	r.untilQueued("a note")
	Eventually(t, "the agent to need waking by hand", func() bool { return !r.wakeable() })
	Contains(t, r.StartHook(r.prompt("Well?"), "--client", "codex").Output(), "(a note)")
}

// underDaemon starts the server under a stand-in for Codex's daemon, with a terminal for each conversation. It
// returns the terminals' panes, and a function that has the daemon run a hook. The stand-in is a shell, whose commands are scripts.
func (r *replay) underDaemon(conversations ...string) (tm *Terminal, panes []string, play func(...Object)) {
	OnlyOnLinux(r.t, "only Linux names a process after the link that started it")
	codex, events := filepath.Join(r.t.TempDir(), "codex"), filepath.Join(r.UserDir, "events")
	Must(r.t, os.Symlink("/bin/sh", codex))
	Must(r.t, syscall.Mkfifo(events, 0o600))
	r.Put("queue", `echo "queue $*" >>"$HOME/queued"`)
	r.Put("app-server", `exec 3<&0 4<>"$HOME/events"; "$PROGRAM" mcp <&3 &
while read -r event <&4; do "$PROGRAM" hook --client codex <"$event" >&2; rm "$event"; done`)
	tm = r.Terminal(80, 20)
	for _, conversation := range conversations {
		pane := tm.Start(codex, "-c", "echo ready; read line; read line", "resume", conversation)
		tm.See(pane, "ready")
		panes = append(panes, pane)
	}
	daemon := exec.Command(codex, "app-server", "--listen", "unix://")
	daemon.Dir, daemon.Env = r.Project, append(slices.Clone(r.Env), "PROGRAM="+Binary())
	r.server = r.AgentFrom("codex", daemon)
	store := state.NewStore(r.Home)
	r.t.Cleanup(func() {
		r.server.In.Close()
		Eventually(r.t, "the server to end", func() bool { return len(store.Agents()) == 0 })
	})
	r.server.Request("tools/list", Object{})
	Eventually(r.t, "an agent for each terminal", func() bool { return len(store.Agents()) == 1+len(conversations) })
	return tm, panes, func(list ...Object) {
		for _, event := range list {
			data, err := json.Marshal(event)
			Must(r.t, err)
			path := filepath.Join(r.UserDir, "event.json")
			r.Write(path, string(data))
			r.Write(events, path+"\n")
			Eventually(r.t, "the hook to end", func() bool { _, err := os.Stat(path); return err != nil })
		}
	}
}

func in(conversation string, event Object) Object {
	event["session_id"] = conversation
	return event
}

func TestUnderTheDaemonOnlyAKnownTerminalThatRunsIsWoken(t *testing.T) {
	r := newReplay(t, "codex")
	tm, panes, play := r.underDaemon("two", "one")
	for _, conversation := range []string{"two", "one"} {
		play(in(conversation, r.prompt("Build "+conversation)), in(conversation, r.stop("", "Built.")))
	}
	if rows := r.Snapshot().Agents; len(rows) != 2 || rows[0].Process == rows[1].Process || !rows[0].Wakeable || !rows[1].Wakeable {
		t.Fatalf("want a row for each terminal, got %+v", rows)
	}
	tm.Keys(panes[0], "Enter", "Enter")
	Eventually(t, "the terminal to have quit", func() bool { return len(state.NewStore(r.Home).Watched()) == 1 })
	r.Run("reply", "T1", "--text", "For the one that has quit")
	r.Run("reply", "T2", "--text", "For the other")
	Eventually(t, "a wake", func() bool { _, err := os.Stat(filepath.Join(r.UserDir, "queued")); return err == nil })
	r.server.In.Close()
	Eventually(t, "the server to end", func() bool { return len(state.NewStore(r.Home).Agents()) == 0 })
	queued := ReadFile(t, filepath.Join(r.UserDir, "queued"))
	Contains(t, queued, "--thread one", "T2")
	Lacks(t, queued, "--thread two")
}

func TestUnderTheDaemonAConversationWithNoTerminalIsShownButNotWoken(t *testing.T) {
	r := newReplay(t, "codex")
	_, _, play := r.underDaemon()
	play(r.prompt("Build it"), r.stop("", "Built."))
	r.is(state.DoingFinished, "Built.")
	r.wantWakeable(false)
}

func TestCodexIsNotWokenOnceItsTerminalHasOpenedAnotherConversation(t *testing.T) {
	r := newReplay(t, "codex")
	tm, panes, play := r.underDaemon("one")
	play(r.prompt("Build it"), r.stop("", "Built."))
	r.wantWakeable(true)
	tm.Keys(panes[0], "/new", "Enter")
	r.Write(filepath.Join(r.UserDir, ".codex", "thread-writer-locks", "two.lock"), "")
	Eventually(t, "the agent to need waking by hand", func() bool { return !r.wakeable() })

	// The end of the old conversation comes a minute late, and says nothing of the new one.
	r.turn = "second"
	play(in("two", r.event("SessionStart-clear")), in("two", r.prompt("Test it")), in("two", r.stop("", "Tested.")), r.event("SessionEnd"))
	r.is(state.DoingFinished, "Tested.")
	r.wantThread("Test it", "Tested.")
	r.wantWakeable(true)
}

func TestQuestionsThatCodexDoesNotWaitForAreThreads(t *testing.T) {
	r := served(t, "codex")
	asks := r.event("PreToolUse-request_user_input_async", "tool_input", Object{"questions": []Object{
		{"title": "Which store?", "options": []string{"SQLite", "Postgres"}},
		{"title": "Which name?"}, {"title": "Which port?"}, {"title": "Which host?"},
	}})
	answers := func(question, answer string) Object {
		return r.prompt(fmt.Sprintf("<send_user_message_question_reply>\n[{\"answer\":%q,\"question\":%q}]\n</send_user_message_question_reply>", answer, question))
	}
	r.play(r.prompt("Build it"), asks, asks)
	wantThreads(r.World, 4)
	r.play(answers("Which store?", "Postgres"), answers("Which name?", "orders"), r.prompt("Be quick"), r.stop("", "Asked."))
	r.WantStatus(state.Resolved, "T1", "T2")
	if store, name := r.Snapshot().Thread("T1").Messages[0], r.Snapshot().Thread("T2").Messages[0]; !slices.Equal(store.Choices, []string{"T1.2"}) || store.Text != "" || name.Text != "orders" {
		t.Fatalf("recorded %+v and %+v", store, name)
	}
	r.is(state.DoingWait, "")

	r.Run("reply", "T3", "--text", "5432")
	r.untilQueued("T3")
	r.turn = "second"
	r.play(r.prompt(wakeLine("T3")))
	heard := r.server.Heard(t)
	Contains(t, heard, "Which port?", "> 5432")
	Lacks(t, heard, "Postgres", "orders")
	r.WantStatus(state.Open, "T4")
	r.turn = "third"
	r.play(r.prompt("Use localhost"))
	Contains(t, r.Run("show", "T4"), "Withdrawn")
}
