package soak

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
	"github.com/yourcall-mcp/yourcall/state"
)

// neighbour is another project, so that a send from the inbox has two sessions to be killed between.
// Its agent is never killed. Only the actor that drives the mirror uses it.
type neighbour struct {
	store *state.Store
	ref   state.Ref
	agent *state.Agent
	// staged and sent are the answers that were reported as saved.
	staged, sent []string
	heard        map[string]int
}

func newNeighbour(w *World) *neighbour {
	project := filepath.Join(filepath.Dir(w.Project), "neighbour")
	Must(w.T, os.Mkdir(project, 0o700))
	store := state.NewStore(w.Home)
	ref, err := store.Find(project, "")
	Must(w.T, err)
	n := &neighbour{store: store, ref: ref, agent: store.NewAgent(ref), heard: map[string]int{}}
	n.agent.Begin("neighbour")
	w.T.Cleanup(func() { n.agent.Close() })
	return n
}

// sendFromInbox stages an answer in the neighbour too, and sends all that is staged in both projects.
func (s *soak) sendFromInbox(mirror soakMirror) (sent bool) {
	n := s.neighbour
	applied, err := n.agent.Apply(n.ref, state.Post{Title: fmt.Sprint("Question ", len(n.staged), " ", s.kills.Load())})
	if err != nil {
		s.problem("failed: the neighbour's post: %v", err)
		return false
	}
	id := string(applied.Results[0].Thread)
	answer := answerTo(id) + "-neighbour"
	if mirror.status(http.MethodPut, "/sessions/"+n.ref.ID+"/threads/"+id+"/draft", `{"text":"`+answer+`","base":0}`) != http.StatusOK {
		return false
	}
	n.staged = append(n.staged, answer)
	if sent = mirror.status(http.MethodPost, "/inbox/actions", `{"do":"send"}`) == http.StatusOK; sent {
		n.sent = append(n.sent, answer)
	}
	n.listen()
	return sent
}

func (n *neighbour) listen() {
	for more := true; more; {
		h := n.agent.Collect(state.Room{Bytes: 1000, Size: func(state.Notice) int { return 1 }})
		for _, notice := range h.Print {
			n.heard[notice.Text]++
		}
		n.agent.Ack(h.Receipt)
		more = h.More > 0
	}
}

// auditNeighbour requires that each answer there is still a draft or was heard once, and not both.
func (s *soak) auditNeighbour() {
	n := s.neighbour
	n.listen()
	snapshot, err := n.store.Load(n.ref)
	if err != nil {
		s.problem("damaged: %v", err)
		return
	}
	drafts := map[string]int{}
	for _, d := range snapshot.Drafts.Threads {
		drafts[d.Text]++
	}
	for _, answer := range n.staged {
		if drafts[answer]+n.heard[answer] != 1 {
			s.problem("lost: %s is in %d drafts, and was heard %d times", answer, drafts[answer], n.heard[answer])
		}
	}
	for _, answer := range n.sent {
		if n.heard[answer] != 1 {
			s.problem("undelivered: %s was sent from the inbox, and heard %d times", answer, n.heard[answer])
		}
	}
	for text := range n.heard {
		if soakWords.FindString(text)+"-neighbour" != text {
			s.problem("misdelivered: the neighbour heard %q", text)
		}
	}
}
