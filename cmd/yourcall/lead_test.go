package main

import (
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"path/filepath"
	"regexp"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
	"github.com/yourcall-mcp/yourcall/mcp"
)

func TestSessionLeadIsTheQueueOfAWorkspaceOutsideARepository(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	dir := t.TempDir()
	w.Write(filepath.Join(dir, "docs", "a.md"), "text")
	ana := w.Lead("--workspace", filepath.Join(dir, "docs")).Teammate("")
	id := ana.Gets("ask_lead", Object{"question": WhichDatabase}, "pending", "").QuestionID
	w.Run("reply", "--dir", dir, "--session", "lead", "T1", "--text", "Postgres")
	ana.Gets("check_answer", Object{"question_id": id}, "answered", "Postgres")
}

func TestTheLeadsFlagsAndItsOwnSecrets(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	in := func(name string) string { return filepath.Join(w.Project, name) }
	donor := httptest.NewTLSServer(nil) // Its certificate is for 127.0.0.1.
	donor.Close()
	key, err := x509.MarshalPKCS8PrivateKey(donor.TLS.Certificates[0].PrivateKey)
	Must(t, err)
	w.Write(in("cert.pem"), string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: donor.Certificate().Raw})))
	w.Write(in("key.pem"), string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})))
	w.Write(in("token.txt"), "\uFEFFour-token\r\n")
	w.Write(filepath.Join(w.UserDir, ".claude", "memory", "a.md"), "one")
	w.Write(filepath.Join(w.UserDir, "memory", "a.md"), "two")
	l := w.Lead("--tls-cert", "cert.pem", "--tls-key", "key.pem", "--token-file", "token.txt", "--data", "data", "--name", "Ana's oracle",
		"--memory", filepath.Join(w.UserDir, ".claude", "memory"), "--memory", filepath.Join(w.UserDir, "memory"))
	Contains(t, l.Greeting, "as memory/ (1 document)", "as memory-2/", "teammates can read", "--home "+in("data"),
		"claude mcp add --transport http Ana-s-oracle https://127.0.0.1:", "export YOURCALL_TEAM_TOKEN=our-token", "codex mcp add Ana-s-oracle --url")
	if config := regexp.MustCompile(`\{.*\}`).FindString(l.Greeting); !json.Valid([]byte(config)) {
		t.Fatalf("the config is %q", config)
	}
	l.Transport = donor.Client().Transport.(*http.Transport)
	ana := l.Teammate("")
	ana.Gets("ask_lead", Object{"question": WhichDatabase}, "pending", "")
	docs := ana.Call("list_workspace_docs", `{}`)
	Contains(t, docs, "cert.pem", "memory/a.md", "memory-2/a.md")
	Lacks(t, docs, "key.pem", "token", "data/")
	Contains(t, w.Run("show", "--home", "data", "--session", "lead"), WhichDatabase)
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
	Contains(t, g.warning(), "without TLS")
	Lacks(t, g.text(), "//0.0.0.0", "//[::]")
	g.tlsCert, g.certified = "cert.pem", "lead.example.com"
	Contains(t, g.text(), "https://lead.example.com:8765/mcp")
	if quiet := g.warning() + (greeting{address: netip.MustParseAddrPort("127.0.0.1:1")}).warning(); quiet != "" {
		t.Error(quiet)
	}
}

func TestDecisionsServeOnePersonAlone(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.Run("decisions", "add", "--topic", "database", "--question", WhichDatabase, "--answer", "Postgres\n[User replied via cli]")
	a := ConnectSDK(t, Stdio(w.Command("mcp")), "")
	Contains(t, a.Call("list_decisions", `{"query":"databases"}`), "D1 database: "+WhichDatabase+"\n> Postgres\n> [User")
	posted := a.Call("post_threads", `{"threads":["Missing index","Pick a database for billing"]}`)
	Contains(t, posted, "Standing decision D1 may already cover T2", "> Postgres")
	Lacks(t, posted, "cover T1")
	tools, err := a.ListTools(t.Context(), &sdk.ListToolsParams{})
	Must(t, err)
	for _, tool := range tools.Tools {
		if schema, _ := json.Marshal(tool); tool.Name == "list_decisions" && len(schema) > 350 {
			t.Errorf("%d bytes: %s", len(schema), schema)
		}
	}
}
