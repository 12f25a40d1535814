package mcp

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/repo"
	"github.com/yourcall-mcp/yourcall/state/report"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func contains(t *testing.T, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Fatalf("want %q in:\n%s", want, text)
		}
	}
}

func lacks(t *testing.T, text string, unwanted ...string) {
	t.Helper()
	for _, u := range unwanted {
		if strings.Contains(text, u) {
			t.Fatalf("want no %q in:\n%s", u, text)
		}
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

// capture returns what the pattern's group matches in text.
func capture(t *testing.T, text, pattern string) string {
	t.Helper()
	match := regexp.MustCompile(pattern).FindStringSubmatch(text)
	if match == nil {
		t.Fatalf("nothing matches %s in:\n%s", pattern, text)
	}
	return match[1]
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

// testOptions are for a new home and a project named shop-api, with a view that is always open.
func testOptions(t *testing.T) Options {
	top, err := repo.RealPath(t.TempDir())
	must(t, err)
	project := filepath.Join(top, "shop-api")
	must(t, os.Mkdir(project, 0o700))
	store := state.NewStore(filepath.Join(top, "home"))
	t.Cleanup(func() { store.Close() })
	ref, err := store.Find(project, "")
	must(t, err)
	return Options{
		Store: store, Session: ref, Dir: project, Boards: filepath.Join(top, "boards"),
		Summon: func(int, *state.Session, []*state.Thread) (bool, string, string) { return true, "", "" },
		Address: func() (func(string) string, int) {
			return func(session string) string { return "http://127.0.0.1:7/s/" + session }, 7
		},
		ExportFiles: func(e *state.Export, name, format string) (map[string][]byte, error) {
			if format == "md" {
				return report.MarkdownFiles(e, name), nil
			}
			data, err := e.JSON()
			return map[string][]byte{name: data}, err
		},
		SavePlan: func(_, name, content string, _ map[string][]byte) (string, string, error) {
			path := store.Paths().Plans(name + ".md")
			return path, "", state.WriteFile(path, []byte(content), 0o600)
		},
	}
}

// result returns the text of a tool's result, and whether it is a refusal.
func (s *stream) result(tool, args string) (text string, refused bool) {
	s.t.Helper()
	return s.textOf(s.exchange(toolCall(1, tool, strings.ReplaceAll(args, "\n", " ")), "1"))
}

func (s *stream) textOf(line string) (text string, refused bool) {
	s.t.Helper()
	var response struct {
		Result struct {
			Content []struct{ Text string }
			IsError bool
		}
	}
	if err := json.Unmarshal([]byte(line), &response); err != nil || len(response.Result.Content) == 0 {
		s.t.Fatalf("no result in %s", line)
	}
	return response.Result.Content[0].Text, response.Result.IsError
}

// call returns the text of a tool's result, which must be no refusal, and must hold every want.
func (s *stream) call(tool, args string, wants ...string) string {
	s.t.Helper()
	text, refused := s.result(tool, args)
	if refused {
		s.t.Fatalf("%s %s is refused: %s", tool, args, text)
	}
	contains(s.t, text, wants...)
	return text
}

// refusal is a call, and words that its refusal must hold.
type refusal struct{ tool, args, want string }

func (s *stream) refuses(refusals ...refusal) {
	s.t.Helper()
	for _, r := range refusals {
		if text, refused := s.result(r.tool, r.args); !refused || !strings.Contains(text, r.want) {
			s.t.Errorf("%s %s: want a refusal with %q, got:\n%s", r.tool, r.args, r.want, text)
		}
	}
}

// refusesAndKeeps is refuses, with the session's file left as it was.
func (s agentServer) refusesAndKeeps(refusals ...refusal) {
	s.t.Helper()
	path := s.store.Paths().Sessions(s.ref.ID + ".json")
	before := readFile(s.t, path)
	s.refuses(refusals...)
	equal(s.t, "the session's file", readFile(s.t, path), before)
}

func (s agentServer) session() *state.Session {
	s.t.Helper()
	session, err := s.store.Read(s.ref)
	must(s.t, err)
	return session
}

// person does something in the session, as from the command line.
func (s agentServer) person(actions ...state.Action) {
	s.t.Helper()
	_, err := s.store.Do(s.ref, state.CLI, actions...)
	must(s.t, err)
}

func choose(id state.ThreadID, choices ...string) state.Choose {
	return state.Choose{Thread: id, Choices: choices}
}
