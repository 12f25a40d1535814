package hook

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
)

func transcriptOf(t *testing.T, entries ...string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "transcript.jsonl")
	if err := os.WriteFile(path, []byte(strings.Join(entries, "\n")+"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestTheWholeReplyComesFromTheTranscript(t *testing.T) {
	const (
		prompt  = `{"type":"user","message":{"content":"Build it"}}`
		calls   = `{"type":"assistant","message":{"content":[{"type":"tool_use","id":"c1","name":"Bash","input":{}}]}}`
		result  = `{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"c1","content":"out"}]}}`
		stopped = `{"type":"system","subtype":"stop_hook_summary"}`
	)
	says := func(words string) string {
		return `{"type":"assistant","message":{"content":[{"type":"text","text":"` + words + `"}]}}`
	}
	codexSays := func(id, words string) string {
		return `{"payload":{"type":"item_completed","turn_id":"this","item":{"type":"AgentMessage","id":"` + id + `","content":[{"text":"` + words + `"}]}}}` + "\n" +
			`{"payload":{"type":"message","role":"assistant","id":"` + id + `","content":[{"text":"` + words + `"}]}}`
	}
	for name, c := range map[string]struct {
		client     string
		entries    []string
		last, want string
	}{
		"blocks":           {"claude", []string{prompt, says("One."), calls, result, says("Two.")}, "Two.", "One.\n\nTwo."},
		"lagging":          {"claude", []string{prompt, says("One."), calls}, "Two.", "One.\n\nTwo."},
		"the same again":   {"claude", []string{prompt, says("Done."), calls}, "Done.", "Done.\n\nDone."},
		"missing":          {"claude", nil, "Two.", "Two."},
		"an earlier turn":  {"claude", []string{says("Old."), prompt, says("One.")}, "One.", "One."},
		"made to go on":    {"claude", []string{says("Old."), stopped, says("One.")}, "Two.", "One.\n\nTwo."},
		"on, and lagging":  {"claude", []string{says("Old."), stopped}, "Two.", "Two."},
		"already stopped":  {"claude", []string{says("One."), says("Two."), stopped}, "Two.", "One.\n\nTwo."},
		"a reminder":       {"claude", []string{says("One."), `{"type":"user","isMeta":true,"message":{"content":"Mind"}}`}, "Two.", "One.\n\nTwo."},
		"a subagent":       {"claude", []string{`{"isSidechain":true,` + says("Its own.")[1:]}, "Two.", "Two."},
		"thinking":         {"claude", []string{`{"type":"assistant","message":{"content":[{"type":"thinking","thinking":"Hm"}]}}`}, "Two.", "Two."},
		"rubbish":          {"claude", []string{"{", "null", `{"type":"user","message":{"content":null}}`, says("One.")}, "", "One."},
		"written two ways": {"codex", []string{codexSays("1", "One."), codexSays("2", "Two.")}, "Two.", "One.\n\nTwo."},
		"a plan": {"codex", []string{`{"payload":{"type":"message","role":"assistant","content":[{"text":"Here.\n<proposed_plan>x</proposed_plan>"}]}}`},
			"Here.\n", "Here."},
		"rewritten": {"gemini", []string{`{"id":"1","type":"gemini","content":"One."}`, `{"id":"1","type":"gemini","content":"One.","toolCalls":[{}]}`,
			`{"type":"user","content":[{"functionResponse":{}}]}`, `{"id":"2","type":"gemini","content":"Two."}`}, "", "One.\n\nTwo."},
	} {
		s := story{client: c.client, path: transcriptOf(t, c.entries...), turn: "this"}
		s.catchUp()
		if got := s.reply(c.last); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestGeminisDoubledLastPartComesOnce(t *testing.T) {
	for given, want := range map[string]string{
		"Before.\nFirst block.Second block.Second block.": "Before.\nFirst block.Second block.",
		"Done.Done.": "Done.",
	} {
		if got := undoubled(given); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	for _, meant := range []string{"", "Done.", "It costs 1000", "Title\n========", "no, no, no, ", strings.Repeat("x", 1<<20)} {
		if got := undoubled(meant); got != meant {
			t.Errorf("%.20q became %.20q", meant, got)
		}
	}
}

func TestOurOwnLinesAreNotTyped(t *testing.T) {
	agent := state.Presence{Session: "shop-1"}
	news := []state.Notice{{Session: "other-2", Feedback: state.Feedback{Thread: "T1", Option: "T1.2", Verb: state.VerbEliminated, Via: state.CLI}}}
	wake, owed := WakeLine(agent, news, nil), WakeLine(agent, nil, []state.Item{{Session: "shop-1", Thread: "T4"}})
	for prompt, want := range map[string]string{
		wake: "", owed: "", NewsLine(agent, news) + wake: "",
		"also " + wake:            "also",
		"[User stories] are next": "[User stories] are next",
	} {
		if got := (Event{Prompt: prompt}).typed(); got != want {
			t.Errorf("of %q got %q, want %q", prompt, got, want)
		}
	}
}

func TestAGrowingTranscriptIsASignOfLife(t *testing.T) {
	w := state.Watched{Client: "gemini", Phase: state.PhaseWorking, Transcript: transcriptOf(t, `{}`), At: time.Now()}
	if got := newTrail(w).look(w); len(got) > 0 {
		t.Fatalf("got %+v of an agent that has just been heard of", got)
	}
	w.At = w.At.Add(-time.Minute)
	w.Prompts = []state.Permission{{Call: geminiCall, At: w.At}}
	if got := newTrail(w).look(w); len(got) != 1 || got[0].Kind != state.UsedTool || len(got[0].Calls) == 0 || slices.Contains(got[0].Calls, geminiCall) {
		t.Fatalf("want a sign that ends no prompt, got %+v", got)
	}
}

func TestAPatchNamesEveryFileThatItTouches(t *testing.T) {
	patch := call{codexPatch, []byte(`{"command":"*** Begin Patch\n*** Update File: a.txt\n*** Move to: b.txt\n+*** Add File: no\n*** Delete File: /etc/c\n"}`)}
	if got, want := patch.edited("/shop"), []string{"/shop/a.txt", "/shop/b.txt", "/etc/c"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if got, want := patch.describe("/shop"), "Edit: a.txt, b.txt, /etc/c"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
