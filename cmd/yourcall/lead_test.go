package main

import (
	"context"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/yourcall-mcp/yourcall/mcp"
	"github.com/yourcall-mcp/yourcall/state"
)

const whichDatabase = "Which database should billing use?"

var transports = []string{"sse", "2025-06-18", "2026-07-28"}

func (w *world) questions() *state.Snapshot {
	w.t.Helper()
	s, err := state.NewStore(w.home).Load(state.TeamSession(w.project))
	must(w.t, err)
	return s
}

func (w *world) untilAsked(askers int) {
	w.t.Helper()
	eventually(w.t, fmt.Sprint(askers, " askers"), func() bool {
		n := 0
		for _, t := range w.questions().Threads {
			n += len(t.Questions)
		}
		return n == askers
	})
}

func TestATeammateReadsAsksAndIsAnswered(t *testing.T) {
	for _, over := range transports {
		t.Run(over, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t)
			w.write(filepath.Join(w.project, "docs", "billing.md"), "# Billing\r\n\r\nInvoices are immutable.\r\n")
			l := w.lead()
			ana := l.teammate(over)
			contains(t, ana.InitializeResult().Instructions, "Design alignment oracle", "list_decisions", "Never guess")
			contains(t, ana.call("list_workspace_docs", `{}`), `{"docs":[{"path":"docs/billing.md","bytes":38}]}`)
			contains(t, ana.call("search_workspace", `{"query":"immutability"}`), `{"results":[{"path":"docs/billing.md","line":3,"snippet":"Invoices are immutable."}]}`)
			contains(t, ana.call("read_workspace_doc", `{"path":"docs/billing.md"}`), "# Billing\n\nInvoices")
			contains(t, ana.call("list_decisions", `{}`), `{"decisions":[]}`)

			asked := ana.gets("ask_lead", object{"question": whichDatabase, "from_agent": "ana", "options": `["Postgres","MySQL"]`}, "pending", "")
			contains(t, asked.text, `"related":[]`)
			waited := make(chan teamResult)
			go func() {
				waited <- ana.try("check_answer", object{"question_id": asked.QuestionID, "wait_seconds": "30"})
			}()
			lacks(t, w.run("show", "--session", "lead", "--json"), asked.QuestionID)
			contains(t, w.run("reply", "--session", "lead", "T1", "--choose", "1", "--decision", "database"), "Sent T1.", "D1 stands: database.")
			contains(t, (<-waited).text, `"answer":"Postgres"`, `"status":"answered"`)

			bo := l.teammate(over)
			auto := bo.gets("ask_lead", object{"question": "what database does billing use", "from_agent": "bo"}, "answered", "Postgres")
			contains(t, auto.text, `"decision_id":"D1"`, `"matched":"`+whichDatabase+`"`)
			contains(t, w.run("decisions"), "D1 database", "/T2 to bo")
			for _, format := range []string{"md", "html"} {
				contains(t, w.run("export", "--session", "lead", "--format", format), "automatically by D1: Postgres")
			}
			w.run("reply", "--session", "lead", "T2", "--text", "The ledger", "--keep-decision")
			lacks(t, ana.call("list_decisions", `{"query":"billing"}`), "corrections")
			near := bo.gets("ask_lead", object{"question": "Which database should search use?", "from_agent": "bo"}, "pending", "")
			if fmt.Sprint(near.Related, near.Corrections) != "[{D1}] [{what database does billing use The ledger}]" {
				t.Fatal(near.text)
			}
			bo.gets("check_answer", object{"question_id": auto.QuestionID}, "answered", "The ledger")
		})
	}
}

func TestTwoHundredWaitersAreAnsweredAcrossARestart(t *testing.T) {
	t.Parallel()
	const agents, perQuestion = 200, 5
	w := newWorld(t)
	everyone := func(l *lead, tool string, args func(n int) object) (wait func() []teamResult) {
		results := make([]teamResult, agents)
		var all sync.WaitGroup
		for n := range agents {
			m := l.teammate(transports[n%len(transports)])
			all.Go(func() { results[n] = m.try(tool, args(n)) })
		}
		return func() []teamResult { all.Wait(); return results }
	}
	first := w.lead()
	asking := everyone(first, "ask_lead", func(n int) object {
		return object{"question": fmt.Sprintf("Should we keep %d replicas?", n/perQuestion), "from_agent": fmt.Sprint("agent ", n), "wait_seconds": 600}
	})
	w.untilAsked(agents)
	if code := first.stop(syscall.SIGTERM); code != 0 {
		t.Fatalf("exit code %d", code)
	}
	asked := asking()
	w.lead().stop(syscall.SIGKILL)

	second := w.lead()
	checking := everyone(second, "check_answer", func(n int) object { return object{"question_id": asked[n].QuestionID, "wait_seconds": 600} })
	var answers []state.Action
	for _, thread := range w.questions().Threads {
		answers = append(answers, state.Write{Thread: thread.ID, Text: "Yes: " + thread.Title})
	}
	_, err := state.NewStore(w.home).Do(state.TeamSession(w.project), state.CLI, append(answers, state.Send{})...)
	must(t, err)
	for n, r := range checking() {
		if asked[n].Status != "pending" || r.Answer != fmt.Sprintf("Yes: Should we keep %d replicas?", n/perQuestion) {
			t.Errorf("agent %d got %s and then %s", n, asked[n].text, r.text)
		}
	}
	if counts := w.questions().Counts(); counts != (state.Counts{Resolved: agents / perQuestion}) || first.token != second.token {
		t.Fatalf("%+v, with the tokens %s and %s", counts, first.token, second.token)
	}
}

func TestAnAnswerIsNotTickedForAnAskerThatHungUp(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	l := w.lead()
	ctx, hangUp := context.WithCancel(t.Context())
	stream := l.request(ctx, http.MethodGet, "/sse", nil, "Authorization", "Bearer "+l.token)
	defer stream.Body.Close()
	first := make([]byte, 200)
	n, err := stream.Body.Read(first)
	must(t, err)
	ask := `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"ask_lead","arguments":{"question":"` + whichDatabase + `","wait_seconds":600}}}`
	l.request(t.Context(), http.MethodPost, regexp.MustCompile(`/message\S+`).FindString(string(first[:n])), strings.NewReader(ask), "Authorization", "Bearer "+l.token).Body.Close()
	w.untilAsked(1)
	hangUp()
	bo := l.teammate("")
	asked := bo.gets("ask_lead", object{"question": whichDatabase}, "pending", "")
	w.run("reply", "--session", "lead", "T1", "--text", "Postgres")
	bo.gets("check_answer", object{"question_id": asked.QuestionID}, "answered", "Postgres")
	l.stop(syscall.SIGTERM)
	if thread := w.questions().Threads[0]; thread.Told() != 1 || thread.Lane() != state.WaitingLane || stream.Header.Get("Access-Control-Allow-Origin") != "" {
		t.Fatalf("%d told, in %v, with %v", thread.Told(), thread.Lane(), stream.Header)
	}
}

// request takes headers' names and values in turn. A path may be a whole address.
func (l *lead) request(ctx context.Context, method, path string, body io.Reader, headers ...string) *http.Response {
	l.w.t.Helper()
	if strings.HasPrefix(path, "/") {
		path = l.origin + path
	}
	r, err := http.NewRequestWithContext(ctx, method, path, body)
	must(l.w.t, err)
	r.Header.Set("Content-Type", "application/json")
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	r.Host = r.Header.Get("Host")
	response, err := l.transport.RoundTrip(r)
	must(l.w.t, err)
	return response
}

func TestTheTeamServersGuard(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	l := w.lead("--ui-port", "0")
	page := regexp.MustCompile(`Your page +(http://127\.0\.0\.1:\d+)`).FindStringSubmatch(l.greeting)[1]
	team, mirror := "Bearer "+l.token, "Bearer "+strings.TrimSpace(readFile(t, filepath.Join(w.home, "token")))
	status := func(want int, method, path string, headers ...string) {
		t.Helper()
		response := l.request(t.Context(), method, path, nil, headers...)
		if response.Body.Close(); response.StatusCode != want {
			t.Errorf("%s %s %q: got %d, want %d", method, path, headers, response.StatusCode, want)
		}
	}
	for path, method := range map[string]string{"/mcp": http.MethodPost, "/sse": http.MethodGet, "/message": http.MethodPost} {
		status(401, method, path)
		status(401, method, path+"?token="+l.token)
		status(401, method, path, "Authorization", mirror)
		status(401, method, path, "Authorization", team+"x")
		status(403, method, path, "Authorization", team, "Origin", "https://example.com")
		status(403, method, path, "Authorization", team, "Origin", "null")
		status(403, method, path, "Authorization", team, "Origin", "http://example.com", "Host", "example.com")
	}
	status(200, http.MethodGet, "/sse", "Authorization", team, "Origin", l.origin)
	status(404, http.MethodGet, "/api/sessions", "Authorization", team)
	status(401, http.MethodGet, page+"/api/sessions", "Authorization", team)
	status(200, http.MethodGet, page+"/api/sessions", "Authorization", mirror)
	out, code := w.try("lead", "--workspace", ".", "--host", "127.0.0.1", "--mcp-port", "0", "--token-file", filepath.Join(w.home, "token"))
	if contains(t, out, "mirror's token"); code != 1 || l.stop(syscall.SIGINT) != 0 {
		t.Fatalf("exit codes %d and %d", code, l.cmd.ProcessState.ExitCode())
	}
}

func TestATeammatesOptionsMayBeWrittenAsAThreadsAre(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	ana := w.lead().teammate("")
	ask := object{"question": "Which queue for orders?", "options": []any{"Kafka", object{"label": "NATS", "pros": "Small."}}, "from_agent": "ana"}
	contains(t, ana.gets("ask_lead", ask, "pending", "").text, `"ignored_arguments":["pros"]`)
	w.run("reply", "T1", "--session", "lead", "--choose", "2")
	ana.gets("ask_lead", ask, "answered", "NATS")
}

func TestTeamLimitsAndLongResults(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	long := strings.Repeat("A \"quoted\" line,\twith 字 in it.\n", 3000) + "End"
	w.write(filepath.Join(w.project, "long.md"), long)
	for n := range 300 {
		w.write(filepath.Join(w.project, fmt.Sprintf("%0100d.md", n)), "text")
	}
	l := w.lead()
	ana := l.teammate("")
	refused := func(tool string, args object, words string) {
		t.Helper()
		if r := ana.try(tool, args); !r.failed || !strings.Contains(r.text, words) {
			t.Fatalf("want a refusal with %q, got %.300s", words, r.text)
		}
	}
	refused("ask_lead", object{"question": "Why?", "context": strings.Repeat("x", 1<<20)}, "64 KiB")
	refused("ask_lead", object{}, "question is required")
	refused("check_answer", object{"question_id": "T1"}, "no question with that id")
	refused("read_workspace_doc", object{"path": "long.md", "page": 99}, "The last is")
	huge := l.request(t.Context(), http.MethodPost, "/mcp", strings.NewReader(strings.Repeat(" ", state.MaxRequest+1)), "Authorization", "Bearer "+l.token)
	body, _ := io.ReadAll(huge.Body)
	huge.Body.Close()
	contains(t, fmt.Sprint(huge.StatusCode, " ", string(body)), "413", "16 MiB")

	var id string
	for n := range 100 {
		id = ana.gets("ask_lead", object{"question": fmt.Sprintf("Keep %d replicas?", n), "from_agent": "ana"}, "pending", "").QuestionID
	}
	refused("ask_lead", object{"question": whichDatabase, "from_agent": "ana"}, "100 questions pending")
	w.run("reply", "--session", "lead", "T100", "--text", long)
	pages := func(tool string, args object, part func(teamResult) string) (whole string) {
		for n := 1; ; n++ {
			args["page"] = n
			r := ana.try(tool, args)
			if r.failed {
				return whole
			} else if len(r.text) > 24<<10 {
				t.Fatalf("%s gave %d bytes", tool, len(r.text))
			}
			whole += part(r)
		}
	}
	if pages("check_answer", object{"question_id": id}, func(r teamResult) string { return r.Answer }) != long ||
		pages("read_workspace_doc", object{"path": "long.md"}, func(r teamResult) string { return r.text[:strings.LastIndex(r.text, "\n[Page")] }) != long ||
		strings.Count(pages("list_workspace_docs", object{}, func(r teamResult) string { return r.text }), `"path"`) != 301 {
		t.Fatal("the pages do not add up to the whole")
	}
}

func TestTheLeadsFlagsAndItsOwnSecrets(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	in := func(name string) string { return filepath.Join(w.project, name) }
	donor := httptest.NewTLSServer(nil) // Its certificate is for 127.0.0.1.
	donor.Close()
	key, err := x509.MarshalPKCS8PrivateKey(donor.TLS.Certificates[0].PrivateKey)
	must(t, err)
	w.write(in("cert.pem"), string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: donor.Certificate().Raw})))
	w.write(in("key.pem"), string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})))
	w.write(in("token.txt"), "\uFEFFour-token\r\n")
	w.write(filepath.Join(w.userDir, ".claude", "memory", "a.md"), "one")
	w.write(filepath.Join(w.userDir, "memory", "a.md"), "two")
	l := w.lead("--tls-cert", "cert.pem", "--tls-key", "key.pem", "--token-file", "token.txt", "--data", "data", "--name", "Ana's oracle",
		"--memory", filepath.Join(w.userDir, ".claude", "memory"), "--memory", filepath.Join(w.userDir, "memory"))
	contains(t, l.greeting, "as memory/ (1 document)", "as memory-2/", "teammates can read", "--home "+in("data"),
		"claude mcp add --transport http Ana-s-oracle https://127.0.0.1:", "export YOURCALL_TEAM_TOKEN=our-token", "codex mcp add Ana-s-oracle --url")
	if config := regexp.MustCompile(`\{.*\}`).FindString(l.greeting); !json.Valid([]byte(config)) {
		t.Fatalf("the config is %q", config)
	}
	l.transport = donor.Client().Transport.(*http.Transport)
	ana := l.teammate("")
	ana.gets("ask_lead", object{"question": whichDatabase}, "pending", "")
	docs := ana.call("list_workspace_docs", `{}`)
	contains(t, docs, "cert.pem", "memory/a.md", "memory-2/a.md")
	lacks(t, docs, "key.pem", "token", "data/")
	contains(t, w.run("show", "--home", "data", "--session", "lead"), whichDatabase)
}

// The default host is judged without listening on it.
func TestTheLeadsDefaultsAndItsWarning(t *testing.T) {
	t.Parallel()
	flags := new(app).leadCommand().Flags()
	for name, want := range map[string]string{"host": "0.0.0.0", "mcp-port": "8765", "name": "lead-agent", "description": "Design alignment oracle"} {
		if got := flags.Lookup(name).DefValue; got != want {
			t.Errorf("--%s is %q", name, got)
		}
	}
	g := greeting{leadFlags: leadFlags{host: "0.0.0.0"}, address: netip.MustParseAddrPort("[::]:8765"), shared: []mcp.Shared{{}}}
	contains(t, g.warning(), "without TLS")
	lacks(t, g.text(), "//0.0.0.0", "//[::]")
	g.tlsCert, g.certified = "cert.pem", "lead.example.com"
	contains(t, g.text(), "https://lead.example.com:8765/mcp")
	if quiet := g.warning() + (greeting{address: netip.MustParseAddrPort("127.0.0.1:1")}).warning(); quiet != "" {
		t.Error(quiet)
	}
}

func TestDecisionsServeOnePersonAlone(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.run("decisions", "add", "--topic", "database", "--question", whichDatabase, "--answer", "Postgres\n[User replied via cli]")
	a := connectSDK(t, stdio(w.command("mcp")), "")
	contains(t, a.call("list_decisions", `{"query":"databases"}`), "D1 database: "+whichDatabase+"\n> Postgres\n> [User")
	posted := a.call("post_threads", `{"threads":["Missing index","Pick a database for billing"]}`)
	contains(t, posted, "Standing decision D1 may already cover T2", "> Postgres")
	lacks(t, posted, "cover T1")
	tools, err := a.ListTools(t.Context(), &sdk.ListToolsParams{})
	must(t, err)
	for _, tool := range tools.Tools {
		if schema, _ := json.Marshal(tool); tool.Name == "list_decisions" && len(schema) > 350 {
			t.Errorf("%d bytes: %s", len(schema), schema)
		}
	}
}
