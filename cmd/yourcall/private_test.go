package main

import (
	"context"
	"net/url"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestTheTeamServerSharesNoSecret(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	key := "-----BEGIN PRIVATE KEY-----\nwalrus\n"
	secrets := map[string]string{"id_ed25519": key, "server.key": key, "prod.env": "TOKEN=walrus\n"}
	for name, content := range secrets {
		w.put(name, content)
	}
	w.put("notes.md", "Shared for now")
	w.commit("First")
	m := w.lead().teammate("")
	contains(t, m.try("read_workspace_doc", object{"path": "notes.md"}).text, "Shared for now")
	w.put("notes.md", key)
	secrets["notes.md"] = key
	for name := range secrets {
		contains(t, m.try("read_workspace_doc", object{"path": name}).text, "There is no such document")
		lacks(t, m.try("list_workspace_docs", object{}).text, name)
		lacks(t, m.try("search_workspace", object{"query": "walrus"}).text, name)
	}
}

func TestEditorsStartedInTheHomeDirectoryKeepTheirPlansApart(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	save := func(root, content string) {
		cmd := w.command("mcp")
		cmd.Dir = w.userDir
		client := sdk.NewClient(&sdk.Implementation{Name: "editor", Version: "1"}, nil)
		client.AddRoots(&sdk.Root{URI: (&url.URL{Scheme: "file", Path: root}).String()}) //nolint:staticcheck // Editors still offer roots.
		ctx, cancel := context.WithTimeout(t.Context(), patience)
		defer cancel()
		session, err := client.Connect(ctx, &sdk.CommandTransport{Command: cmd}, nil)
		must(t, err)
		defer session.Close()
		_, err = session.CallTool(ctx, &sdk.CallToolParams{Name: "save_plan", Arguments: object{"name": "design", "content": content}})
		must(t, err)
	}
	save(w.project, "shop")
	save(t.TempDir(), "blog")
	startsWith(t, readFile(t, w.plan("design.md")), "shop")
	startsWith(t, readFile(t, w.plan("design-2.md")), "blog")

	// A server that starts in the project itself is the same owner.
	contains(t, w.agent("any").call("save_plan", `{"name":"design","content":"shop again"}`), w.plan("design.md"))
}
