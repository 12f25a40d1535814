package soak

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"time"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
	"github.com/yourcall-mcp/yourcall/state"
)

// dialogTitle starts the title of each thread that a hook posts. An answer there is for that hook,
// and once the hook is killed for whichever agent calls next.
const dialogTitle = "dialog"

// startHook runs a hook on an event, and returns it with what it will print.
func (s *soak) startHook(event Object, args ...string) (cmd *exec.Cmd, out, complaints *bytes.Buffer) {
	input, err := json.Marshal(event)
	if err != nil {
		panic(err)
	}
	cmd, out, complaints = s.command(append([]string{"hook"}, args...)...), new(bytes.Buffer), new(bytes.Buffer)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(input), out, complaints
	if err := cmd.Start(); err != nil {
		panic(err)
	}
	return cmd, out, complaints
}

// dialogs puts one of a client's own questions after another, each in a hook that waits for its answer.
func (s *soak) dialogs(event Object, r *rand.Rand) {
	store, ref := state.NewStore(s.w.Home), s.ref
	for n := 0; s.going(); n++ {
		title := fmt.Sprint(dialogTitle, " ", n)
		event["session_id"] = title
		event["tool_input"] = Object{"questions": []Object{{"question": title, "options": []Object{{"label": "Yes"}, {"label": "No"}}}}}
		cmd, out, complaints := s.startHook(event)
		wait, ended := s.doom(cmd, r, 3*time.Second), make(chan bool, 1)
		go func() { ended <- wait() }()

		// A hook does not say which thread it posted. Its question goes first, or few would be answered in time.
		var id string
		for over := false; id == "" && !over; time.Sleep(10 * time.Millisecond) {
			over = len(ended) > 0
			if session, err := store.Read(ref); err == nil {
				if i := slices.IndexFunc(session.Threads, func(t *state.Thread) bool { return t.Title == title }); i >= 0 {
					id = string(session.Threads[i].ID)
					s.note(func() { s.posted[title], s.unanswered = id, slices.Insert(s.unanswered, 0, id) })
				}
			}
		}
		killed := <-ended
		answers := soakWords.FindAllString(out.String(), -1)
		if !killed && len(answers) == 0 {
			s.problem("failed: the hook of %s ended without an answer: %s%s", title, out, complaints)
		}
		for _, answer := range answers {
			if strings.TrimSuffix(answer, onALine) != answerTo(id) {
				s.problem("misdelivered: %s went to the hook of %s", answer, id)
			}
			s.note(func() { s.hooked[answer] = true })
		}
	}
}

// wakers runs the hook that waits to wake the first agent, as Claude Code does after each turn.
func (s *soak) wakers(event Object, r *rand.Rand) {
	for s.going() {
		cmd, out, said := s.startHook(event, "--wait")
		killed := s.doom(cmd, r, 2*time.Second)()
		switch code := cmd.ProcessState.ExitCode(); {
		case soakWords.MatchString(out.String() + said.String()):
			s.problem("misdelivered: a hook that only wakes said %s%s", out, said)
		case code == 2:
			s.note(func() { s.woken++ })
		case !killed && (code != 0 || said.Len() > 0):
			s.problem("failed: a waking hook exited with %d: %s", code, said)
		}
		time.Sleep(100 * time.Millisecond)
	}
}
