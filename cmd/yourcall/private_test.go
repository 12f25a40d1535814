package main

import (
	"context"
	"net/url"
	"regexp"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"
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

func TestNoMarkdownRecordLoadsATeammatesImage(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	const images = "![](http://127.0.0.1/a.png) ![b][ref] <img src=http://127.0.0.1/c.png>"
	m := w.lead().teammate("")
	m.gets("ask_lead", object{
		"question": "Is this right? " + images, "context": images + "\n\n[ref]: http://127.0.0.1/b.png", "from_agent": "![](http://127.0.0.1/d.png)",
		// In one cell of the log, the second option's link would end inside the third's code.
		"options": []string{"Yes " + images, `No [a](b "`, "Maybe `\") " + images + "`"},
	}, "pending", "")
	w.run("reply", "lead/T1", "--choose", "1", "--text", "As in "+images)
	w.agent("any").call("save_plan", `{"name":"record","ids":["lead/T1"]}`)
	standard := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(html.WithUnsafe()))
	for name, markdown := range map[string]string{
		"log": w.run("log", "--format", "md"), "export": w.run("export", "--session", "lead"), "plan": readFile(t, w.plan("record.md")),
	} {
		var page strings.Builder
		must(t, standard.Convert([]byte(markdown), &page))
		contains(t, page.String(), "![](", "127.0.0.1/a.png", "&lt;img src=")
		if image := regexp.MustCompile(`<img[^>]*>`).FindString(page.String()); image != "" {
			t.Errorf("the %s loads %s:\n%s", name, image, markdown)
		}
	}
}
