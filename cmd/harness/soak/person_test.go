package soak

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

const (
	// soakLine is the third line of each body that an agent posts.
	soakLine = "The line to comment on."
	// onALine ends the part of an answer that is a comment there.
	onALine = "-line"
)

func answerTo(id string) string { return "answer-" + id }

// take returns a thread that nobody else will answer, and the answer for it.
func (s *soak) take() (id, answer string) {
	s.note(func() {
		if len(s.unanswered) > 0 {
			id, s.unanswered = s.unanswered[0], s.unanswered[1:]
		}
	})
	if id == "" {
		time.Sleep(10 * time.Millisecond)
	}
	return id, answerTo(id)
}

func (s *soak) commandLine(r *rand.Rand) {
	// lasts follows how long a command takes here, so that kills fall all through one.
	lasts := 50 * time.Millisecond
	succeeds := func(args ...string) bool {
		cmd := s.command(args...)
		var stderr bytes.Buffer
		cmd.Stderr = &stderr
		began := time.Now()
		if err := cmd.Start(); err != nil {
			panic(err)
		}
		if s.doom(cmd, r, 4*lasts)() {
			lasts += lasts / 8
			return false
		}
		if lasts = (lasts + time.Since(began)) / 2; !cmd.ProcessState.Success() {
			s.problem("failed: yourcall %v: %s", args, &stderr)
		}
		return cmd.ProcessState.Success()
	}
	for s.going() {
		switch id, answer := s.take(); {
		case id == "":
		case r.IntN(3) == 0 && !s.isDialog(id):
			if comment := answer + onALine; succeeds("comment", id, "3", "--text", comment) {
				s.note(func() { s.staged = append(s.staged, comment) })
				if succeeds("reply", id, "--text", answer) {
					s.note(func() { s.sent = append(s.sent, answer, comment) })
				}
			}
		case r.IntN(3) > 0:
			if succeeds("reply", id, "--text", answer) {
				s.note(func() { s.sent = append(s.sent, answer) })
			}
		case succeeds("reply", id, "--text", answer, "--draft"):
			s.note(func() { s.staged = append(s.staged, answer) })
			if succeeds("send") {
				s.note(func() { s.sent = append(s.sent, answer) })
			}
		}
	}
}

func (s *soak) isDialog(id string) (is bool) {
	s.note(func() {
		for title, posted := range s.posted {
			is = is || posted == id && strings.HasPrefix(title, dialogTitle)
		}
	})
	return is
}

// pruning tidies up while all the others work. It must take nothing that they need.
func (s *soak) pruning(r *rand.Rand) {
	for ; s.going(); time.Sleep(time.Second) {
		cmd := s.command("prune", "--yes")
		var out bytes.Buffer
		cmd.Stdout, cmd.Stderr = &out, &out
		if err := cmd.Start(); err != nil {
			panic(err)
		}
		if killed := s.doom(cmd, r, 2*time.Second)(); !killed && !cmd.ProcessState.Success() {
			s.problem("failed: yourcall prune: %s", &out)
		}
	}
}

func (s *soak) mirror(port int, r *rand.Rand) {
	for s.going() {
		cmd := s.command("web", "--port", strconv.Itoa(port))
		if err := cmd.Start(); err != nil {
			panic(err)
		}
		wait, ended := s.doom(cmd, r, 2*time.Second), make(chan bool, 1)
		go func() { ended <- wait() }()
		for len(ended) == 0 {
			s.browse(soakMirror{s, fmt.Sprintf("http://127.0.0.1:%d/api", port)}, r)
		}
		if !<-ended {
			s.problem("failed: the mirror ended by itself")
			return
		}
	}
}

// soakMirror is a mirror that may be down.
type soakMirror struct {
	*soak
	api string
}

// status returns that of a request, or 0 if it got no response.
func (m soakMirror) status(method, path, body string) int {
	token, _ := os.ReadFile(filepath.Join(m.w.Home, "token"))
	request, _ := http.NewRequest(method, m.api+path, strings.NewReader(body))
	request.Header.Set("Authorization", "Bearer "+strings.TrimSpace(string(token)))
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0
	}
	response.Body.Close()
	if response.StatusCode >= 500 {
		m.problem("failed: %s %s: %s", method, path, response.Status)
	}
	return response.StatusCode
}

// browse answers one thread through the mirror, if it is up.
func (s *soak) browse(mirror soakMirror, r *rand.Rand) {
	session := "/sessions/" + s.ref.ID
	time.Sleep(20 * time.Millisecond)
	if mirror.status(http.MethodGet, session, "") != http.StatusOK {
		return
	}
	id, answer := s.take()
	if id == "" || mirror.status(http.MethodPut, session+"/threads/"+id+"/draft", `{"text":"`+answer+`","base":0}`) != http.StatusOK {
		return
	}
	s.note(func() { s.staged = append(s.staged, answer) })
	var sent bool
	if r.IntN(2) == 0 {
		sent = s.sendFromInbox(mirror)
	} else { // It is refused if the command line's send has taken the draft along.
		sent = mirror.status(http.MethodPost, session+"/send", `{"ids":["`+id+`"]}`) == http.StatusOK
	}
	if sent {
		s.note(func() { s.sent = append(s.sent, answer) })
	}
}
