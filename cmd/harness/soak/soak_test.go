package soak

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
	"github.com/yourcall-mcp/yourcall/cmd/harness/seed"
	"github.com/yourcall-mcp/yourcall/state"
)

// The soak has eight agents, hooks that wait, the command line and the mirror with its inbox act on one
// session while they are killed, replies are dropped and waits are cancelled. The seed
// fixes every actor's choices; how they interleave is up to the machine.
type soak struct {
	w      *World
	ref    state.Ref
	binary string
	// target is the number of kills after which the actors stop.
	target int64
	kills  atomic.Int64

	neighbour *neighbour

	mu       sync.Mutex
	problems []string
	// unanswered are posted threads that no answerer has taken yet.
	unanswered []string
	// posted maps a title that was reported as posted to its thread.
	posted map[string]string
	// said, staged and sent are texts that were reported as saved.
	said, staged, sent []string
	// heard maps an answer to the client that read it.
	heard map[string]string
	// hooked are the answers that a dialog's hook gave its client, and woken counts the hooks that woke an agent.
	hooked map[string]bool
	woken  int
}

const soakAgents = 8

// soakClient names the client of an agent. Only Claude Code's has a hook that wakes it.
func soakClient(agent int) string {
	if agent == 0 {
		return "claude-code"
	}
	return fmt.Sprint("client", agent)
}

func newSoak(t *testing.T, binary string, kills int) *soak {
	w := NewWorld(t)
	// The session's file may be damaged in a broken program, so its id is taken before.
	return &soak{
		w: w, ref: w.Ref(), binary: binary, target: int64(kills), neighbour: newNeighbour(w),
		posted: map[string]string{}, heard: map[string]string{}, hooked: map[string]bool{},
	}
}

func (s *soak) command(args ...string) *exec.Cmd {
	cmd := exec.Command(s.binary, args...)
	cmd.Dir, cmd.Env = s.w.Project, s.w.Env
	return cmd
}

func (s *soak) going() bool { return s.kills.Load() < s.target }

func (s *soak) note(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
}

func (s *soak) problem(format string, a ...any) {
	s.note(func() { s.problems = append(s.problems, fmt.Sprintf(format, a...)) })
}

// doom kills a started process after a random time below most, unless the
// returned function, which waits for the process, finds it ended before that.
func (s *soak) doom(cmd *exec.Cmd, r *rand.Rand, most time.Duration) (wait func() (killed bool)) {
	timer := time.AfterFunc(time.Duration(r.Int64N(int64(most))), func() { _ = cmd.Process.Kill() })
	return func() bool {
		_ = cmd.Wait()
		timer.Stop()
		if !cmd.ProcessState.Exited() {
			s.kills.Add(1)
		}
		return !cmd.ProcessState.Exited()
	}
}

func (s *soak) run() []string {
	var actors sync.WaitGroup
	rounds, turns := newSoakReview(s), newSoakTurns(s)
	for i := range soakAgents {
		actors.Go(func() { s.agent(soakClient(i), seed.Rand(i)) })
	}
	actors.Go(func() { s.commandLine(seed.Rand(soakAgents)) })
	port := ReservedPort(s.w.T)
	actors.Go(func() { s.mirror(port, seed.Rand(soakAgents+1)) })
	question, stop := s.w.Recorded(QuestionsAsked), s.w.Recorded("claude-Stop", "session_id", soakClient(0))
	actors.Go(func() { s.dialogs(question, seed.Rand(soakAgents+2)) })
	actors.Go(func() { s.wakers(stop, seed.Rand(soakAgents+3)) })
	actors.Go(func() { s.pruning(seed.Rand(soakAgents + 4)) })
	actors.Go(func() { rounds.run(seed.Rand(soakAgents + 5)) })
	actors.Go(func() { turns.work(seed.Rand(soakAgents + 6)) })
	actors.Go(func() { turns.review(seed.Rand(soakAgents + 7)) })
	actors.Wait()
	rounds.audit()
	turns.audit()
	for i := range soakAgents {
		s.drain(soakClient(i), seed.Rand(i))
	}
	s.auditNeighbour()
	s.audit()
	return s.problems
}

// audit compares what was reported with the files, and the files with what agents read.
func (s *soak) audit() {
	store := state.NewStore(s.w.Home)
	snapshot, err := store.Load(s.ref)
	var session *state.Session
	if err == nil {
		session, err = store.Whole(snapshot.Session)
	}
	if err != nil {
		s.problem("damaged: %v", err)
		return
	}
	stored, comments := map[string]int{}, 0
	// words returns the texts of a message or a draft, and checks that its comments can still be placed.
	words := func(text string, lines []state.Comment) []string {
		texts := []string{text}
		for _, c := range lines {
			texts = append(texts, c.Text)
			if data, _ := os.ReadFile(store.Paths().Snapshots(c.Place.Snapshot)); !strings.Contains(string(data), soakLine) {
				s.problem("lost: the text that %s was made on", c.Text)
			}
		}
		return slices.DeleteFunc(texts, func(text string) bool { return text == "" })
	}
	for _, t := range session.Threads {
		asker, _, _ := strings.Cut(t.Title, " ")
		for _, m := range t.Messages {
			comments += len(m.Comments)
			for _, text := range words(m.Text, m.Comments) {
				stored[text]++
				delivered := s.heard[text] == asker || asker == dialogTitle && (s.hooked[text] || s.heard[text] != "")
				if m.By == state.PersonSide && !delivered {
					s.problem("undelivered: %s on %s of %s was read by %q", text, t.ID, asker, s.heard[text])
				}
			}
		}
	}
	for title, id := range s.posted {
		if t := session.Thread(state.ThreadID(id)); t == nil || t.Title != title {
			s.problem("lost: %s, posted as %s", title, id)
		}
	}
	for _, text := range slices.Concat(s.said, s.sent) {
		if stored[text] != 1 {
			s.problem("lost: %s is stored %d times", text, stored[text])
		}
	}
	for _, d := range snapshot.Drafts.Threads {
		for _, text := range words(d.Text, d.Comments) {
			stored[text]++
		}
	}
	for _, text := range s.staged {
		if stored[text] != 1 {
			s.problem("lost: the draft %s is there %d times", text, stored[text])
		}
	}
	s.w.T.Logf("seed %d: %d kills; reported: %d posts, %d messages, %d drafts, %d sends, %d from the inbox; %d comments on lines sent; "+
		"%d answers read, %d given to dialogs; %d wakings; %d problems",
		seed.Value, s.kills.Load(), len(s.posted), len(s.said), len(s.staged), len(s.sent), len(s.neighbour.sent), comments,
		len(s.heard), len(s.hooked), s.woken, len(s.problems))
}

func TestSoak(t *testing.T) {
	kills, err := strconv.Atoi(cmp.Or(os.Getenv("YOURCALL_SOAK_KILLS"), "80"))
	Must(t, err)
	s := newSoak(t, Binary(), kills)
	if problems := s.run(); len(problems) > 0 {
		t.Fatalf("%d problems, the first:\n%s", len(problems), strings.Join(problems[:min(10, len(problems))], "\n"))
	}
	if len(s.heard) == 0 {
		t.Fatal("no answer was given, so the run shows nothing")
	}
}

// TestSoakFailsWithoutARule shows that the soak can fail, on programs that each lack one thing.
func TestSoakFailsWithoutARule(t *testing.T) {
	for _, c := range []struct{ name, file, was, becomes, want string }{
		{"the lock", "lock/lock.go", "Take(name string) (unlock func(), err error) {", "Take(name string) (unlock func(), err error) {\nif name != \"\" { return func() {}, nil }", "lost|damaged|failed"},
		{"repeating until ack", "agent_delivery.go", "f.To == a.id && f.due()", "f.To == a.id && !f.Handed", "undelivered"},
		{"inheriting", "agent_inherit.go", "&& a.succeeds(old)", "&& false", "undelivered"},
		{"printing at most twice", "feedback.go", "maxPrints = 2", "maxPrints = 9", "printed"},
		{"a turn without an end lasting", "turn_work.go", "was.Open || o.change.ends", "o.change.ends", "missing"},
	} {
		t.Run(c.name, func(t *testing.T) {
			dir := t.TempDir()
			path := InRepository("state", c.file)
			source := ReadFile(t, path)
			Contains(t, source, c.was)
			if os.Getenv("YOURCALL_SOAK_KILLS") == "" {
				t.Skip("skipped: the rule is still there to take out, but only `make soak` builds the broken programs")
			}
			overlay, err := json.Marshal(Object{"Replace": Object{path: filepath.Join(dir, "broken.go")}})
			Must(t, err)
			Must(t, os.WriteFile(filepath.Join(dir, "broken.go"), []byte(strings.Replace(source, c.was, c.becomes, 1)), 0o600))
			Must(t, os.WriteFile(filepath.Join(dir, "overlay.json"), overlay, 0o600))
			broken := filepath.Join(dir, "yourcall")
			if out, err := exec.Command("go", "build", "-overlay", filepath.Join(dir, "overlay.json"), "-o", broken, InRepository("cmd/yourcall")).CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, out)
			}
			problems := newSoak(t, broken, 300).run()
			if !slices.ContainsFunc(problems, func(p string) bool {
				kind, _, _ := strings.Cut(p, ":")
				return slices.Contains(strings.Split(c.want, "|"), kind)
			}) {
				t.Fatalf("want a problem of the kind %s, got %q", c.want, problems)
			}
		})
	}
}
