package mcp_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
	"github.com/yourcall-mcp/yourcall/state"
)

var transports = []string{"sse", "2025-06-18", "2026-07-28"}

func untilAsked(w *World, askers int) {
	w.T.Helper()
	Eventually(w.T, fmt.Sprint(askers, " askers"), func() bool {
		n := 0
		for _, t := range w.Questions().Threads {
			n += len(t.Questions)
		}
		return n == askers
	})
}

func TestATeammateReadsAsksAndIsAnswered(t *testing.T) {
	t.Parallel()
	for _, over := range transports {
		t.Run(over, func(t *testing.T) {
			t.Parallel()
			w := NewWorld(t)
			w.Write(filepath.Join(w.Project, "docs", "billing.md"), "# Billing\r\n\r\nInvoices are immutable.\r\n")
			l := w.Lead()
			ana := l.Teammate(over)
			Contains(t, ana.InitializeResult().Instructions, "Design alignment oracle", "list_decisions", "Never guess")
			Contains(t, ana.Call("list_workspace_docs", `{}`), `{"docs":[{"path":"docs/billing.md","bytes":38}]}`)
			Contains(t, ana.Call("search_workspace", `{"query":"immutability"}`), `{"results":[{"path":"docs/billing.md","line":3,"snippet":"Invoices are immutable."}]}`)
			Contains(t, ana.Call("read_workspace_doc", `{"path":"docs/billing.md"}`), "# Billing\n\nInvoices")
			Contains(t, ana.Call("list_decisions", `{}`), `{"decisions":[]}`)

			asked := ana.Gets("ask_lead", Object{"question": WhichDatabase, "from_agent": "ana", "options": `["Postgres","MySQL"]`}, "pending", "")
			Contains(t, asked.Text, `"related":[]`)
			waited := make(chan TeamResult)
			go func() {
				waited <- ana.Try("check_answer", Object{"question_id": asked.QuestionID, "wait_seconds": "30"})
			}()
			Lacks(t, w.Run("show", "--session", "lead", "--json"), asked.QuestionID)
			Contains(t, w.Run("reply", "--session", "lead", "T1", "--choose", "1", "--decision", "database"), "Sent T1.", "D1 stands: database.")
			Contains(t, (<-waited).Text, `"answer":"Postgres"`, `"status":"answered"`)

			bo := l.Teammate(over)
			auto := bo.Gets("ask_lead", Object{"question": "what database does billing use", "from_agent": "bo"}, "answered", "Postgres")
			Contains(t, auto.Text, `"decision_id":"D1"`, `"matched":"`+WhichDatabase+`"`)
			Contains(t, w.Run("decisions"), "D1 database", "/T2 to bo")
			for _, format := range []string{"md", "html"} {
				Contains(t, w.Run("export", "--session", "lead", "--format", format), "automatically by D1: Postgres")
			}
			w.Run("reply", "--session", "lead", "T2", "--text", "The ledger", "--keep-decision")
			Lacks(t, ana.Call("list_decisions", `{"query":"billing"}`), "corrections")
			near := bo.Gets("ask_lead", Object{"question": "Which database should search use?", "from_agent": "bo"}, "pending", "")
			if fmt.Sprint(near.Related, near.Corrections) != "[{D1}] [{what database does billing use The ledger}]" {
				t.Fatal(near.Text)
			}
			bo.Gets("check_answer", Object{"question_id": auto.QuestionID}, "answered", "The ledger")
		})
	}
}

func TestTwoHundredWaitersAreAnsweredAcrossARestart(t *testing.T) {
	t.Parallel()
	const agents, perQuestion = 200, 5
	w := NewWorld(t)
	everyone := func(l *Lead, tool string, args func(n int) Object) (wait func() []TeamResult) {
		results := make([]TeamResult, agents)
		var all sync.WaitGroup
		for n := range agents {
			m := l.Teammate(transports[n%len(transports)])
			all.Go(func() { results[n] = m.Try(tool, args(n)) })
		}
		return func() []TeamResult { all.Wait(); return results }
	}
	first := w.Lead()
	asking := everyone(first, "ask_lead", func(n int) Object {
		return Object{"question": fmt.Sprintf("Should we keep %d replicas?", n/perQuestion), "from_agent": fmt.Sprint("agent ", n), "wait_seconds": 600}
	})
	untilAsked(w, agents)
	if code := first.Stop(syscall.SIGTERM); code != 0 {
		t.Fatalf("exit code %d", code)
	}
	asked := asking()
	w.Lead().Stop(syscall.SIGKILL)

	second := w.Lead()
	checking := everyone(second, "check_answer", func(n int) Object { return Object{"question_id": asked[n].QuestionID, "wait_seconds": 600} })
	var answers []state.Action
	for _, thread := range w.Questions().Threads {
		answers = append(answers, state.Write{Thread: thread.ID, Text: "Yes: " + thread.Title}, state.AskBack{Thread: thread.ID, Off: true})
	}
	_, err := state.NewStore(w.Home).Do(state.TeamSession(w.Project), state.CLI, append(answers, state.Send{})...)
	Must(t, err)
	for n, r := range checking() {
		if asked[n].Status != "pending" || r.Answer != fmt.Sprintf("Yes: Should we keep %d replicas?", n/perQuestion) {
			t.Errorf("agent %d got %s and then %s", n, asked[n].Text, r.Text)
		}
	}
	if counts := w.Questions().Counts(); counts != (state.Counts{Resolved: agents / perQuestion}) || first.Token != second.Token {
		t.Fatalf("%+v, with the tokens %s and %s", counts, first.Token, second.Token)
	}
}

func TestAnAnswerIsNotTickedForAnAskerThatHungUp(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	l := w.Lead()
	ctx, hangUp := context.WithCancel(t.Context())
	stream := request(l, ctx, http.MethodGet, "/sse", nil, "Authorization", "Bearer "+l.Token)
	defer stream.Body.Close()
	first := make([]byte, 200)
	n, err := stream.Body.Read(first)
	Must(t, err)
	ask := `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"ask_lead","arguments":{"question":"` + WhichDatabase + `","wait_seconds":600}}}`
	request(l, t.Context(), http.MethodPost, regexp.MustCompile(`/message\S+`).FindString(string(first[:n])), strings.NewReader(ask), "Authorization", "Bearer "+l.Token).Body.Close()
	untilAsked(w, 1)
	hangUp()
	bo := l.Teammate("")
	asked := bo.Gets("ask_lead", Object{"question": WhichDatabase}, "pending", "")
	w.Run("reply", "--session", "lead", "T1", "--text", "Postgres")
	bo.Gets("check_answer", Object{"question_id": asked.QuestionID}, "answered", "Postgres")
	l.Stop(syscall.SIGTERM)
	if thread := w.Questions().Threads[0]; thread.Told() != 1 || thread.Lane() != state.WaitingLane || stream.Header.Get("Access-Control-Allow-Origin") != "" {
		t.Fatalf("%d told, in %v, with %v", thread.Told(), thread.Lane(), stream.Header)
	}
}

// request takes headers' names and values in turn. A path may be a whole address.
func request(l *Lead, ctx context.Context, method, path string, body io.Reader, headers ...string) *http.Response {
	l.W.T.Helper()
	if strings.HasPrefix(path, "/") {
		path = l.Origin + path
	}
	r, err := http.NewRequestWithContext(ctx, method, path, body)
	Must(l.W.T, err)
	r.Header.Set("Content-Type", "application/json")
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	r.Host = r.Header.Get("Host")
	response, err := l.Transport.RoundTrip(r)
	Must(l.W.T, err)
	return response
}

func TestTheTeamServersGuard(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	l := w.Lead("--ui-port", "0")
	page := regexp.MustCompile(`Your page +(http://127\.0\.0\.1:\d+)`).FindStringSubmatch(l.Greeting)[1]
	team, mirror := "Bearer "+l.Token, "Bearer "+strings.TrimSpace(ReadFile(t, filepath.Join(w.Home, "token")))
	status := func(want int, method, path string, headers ...string) {
		t.Helper()
		response := request(l, t.Context(), method, path, nil, headers...)
		if response.Body.Close(); response.StatusCode != want {
			t.Errorf("%s %s %q: got %d, want %d", method, path, headers, response.StatusCode, want)
		}
	}
	for path, method := range map[string]string{"/mcp": http.MethodPost, "/sse": http.MethodGet, "/message": http.MethodPost} {
		status(401, method, path)
		status(401, method, path+"?token="+l.Token)
		status(401, method, path, "Authorization", mirror)
		status(401, method, path, "Authorization", team+"x")
		status(403, method, path, "Authorization", team, "Origin", "https://example.com")
		status(403, method, path, "Authorization", team, "Origin", "null")
		status(403, method, path, "Authorization", team, "Origin", "http://example.com", "Host", "example.com")
	}
	status(200, http.MethodGet, "/sse", "Authorization", team, "Origin", l.Origin)
	status(404, http.MethodGet, "/api/sessions", "Authorization", team)
	status(401, http.MethodGet, page+"/api/sessions", "Authorization", team)
	status(200, http.MethodGet, page+"/api/sessions", "Authorization", mirror)
	out, code := w.Try("lead", "--workspace", ".", "--host", "127.0.0.1", "--mcp-port", "0", "--token-file", filepath.Join(w.Home, "token"))
	if Contains(t, out, "mirror's token"); code != 1 || l.Stop(syscall.SIGINT) != 0 {
		t.Fatalf("exit codes %d and %d", code, l.Cmd.ProcessState.ExitCode())
	}
}

func TestATeammatesOptionsMayBeWrittenAsAThreadsAre(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	ana := w.Lead().Teammate("")
	ask := Object{"question": "Which queue for orders?", "options": []any{"Kafka", Object{"label": "NATS", "pros": "Small."}}, "from_agent": "ana"}
	Contains(t, ana.Gets("ask_lead", ask, "pending", "").Text, `"ignored_arguments":["pros"]`)
	w.Run("reply", "T1", "--session", "lead", "--choose", "2")
	ana.Gets("ask_lead", ask, "answered", "NATS")
}

func TestTeamLimitsAndLongResults(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	long := strings.Repeat("A \"quoted\" line,\twith 字 in it.\n", 3000) + "End"
	w.Write(filepath.Join(w.Project, "long.md"), long)
	for n := range 300 {
		w.Write(filepath.Join(w.Project, fmt.Sprintf("%0100d.md", n)), "text")
	}
	l := w.Lead()
	ana := l.Teammate("")
	refused := func(tool string, args Object, words string) {
		t.Helper()
		if r := ana.Try(tool, args); !r.Failed || !strings.Contains(r.Text, words) {
			t.Fatalf("want a refusal with %q, got %.300s", words, r.Text)
		}
	}
	refused("ask_lead", Object{"question": "Why?", "context": strings.Repeat("x", 1<<20)}, "64 KiB")
	refused("ask_lead", Object{}, "question is required")
	refused("check_answer", Object{"question_id": "T1"}, "no question with that id")
	refused("read_workspace_doc", Object{"path": "long.md", "page": 99}, "The last is")
	huge := request(l, t.Context(), http.MethodPost, "/mcp", strings.NewReader(strings.Repeat(" ", state.MaxRequest+1)), "Authorization", "Bearer "+l.Token)
	body, _ := io.ReadAll(huge.Body)
	huge.Body.Close()
	Contains(t, fmt.Sprint(huge.StatusCode, " ", string(body)), "413", "16 MiB")

	var id string
	for n := range 100 {
		id = ana.Gets("ask_lead", Object{"question": fmt.Sprintf("Keep %d replicas?", n), "from_agent": "ana"}, "pending", "").QuestionID
	}
	refused("ask_lead", Object{"question": WhichDatabase, "from_agent": "ana"}, "100 questions pending")
	w.Run("reply", "--session", "lead", "T100", "--text", long)
	pages := func(tool string, args Object, part func(TeamResult) string) (whole string) {
		for n := 1; ; n++ {
			args["page"] = n
			r := ana.Try(tool, args)
			if r.Failed {
				return whole
			} else if len(r.Text) > 24<<10 {
				t.Fatalf("%s gave %d bytes", tool, len(r.Text))
			}
			whole += part(r)
		}
	}
	if pages("check_answer", Object{"question_id": id}, func(r TeamResult) string { return r.Answer }) != long ||
		pages("read_workspace_doc", Object{"path": "long.md"}, func(r TeamResult) string { return r.Text[:strings.LastIndex(r.Text, "\n[Page")] }) != long ||
		strings.Count(pages("list_workspace_docs", Object{}, func(r TeamResult) string { return r.Text }), `"path"`) != 301 {
		t.Fatal("the pages do not add up to the whole")
	}
}
