package mcp_test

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

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
)

func TestTheTeamServerSharesNoSecret(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	key := "-----BEGIN PRIVATE KEY-----\nwalrus\n"
	secrets := map[string]string{"id_ed25519": key, "server.key": key, "prod.env": "TOKEN=walrus\n"}
	for name, content := range secrets {
		w.Put(name, content)
	}
	w.Put("notes.md", "Shared for now")
	w.Commit("First")
	m := w.Lead().Teammate("")
	Contains(t, m.Try("read_workspace_doc", Object{"path": "notes.md"}).Text, "Shared for now")
	w.Put("notes.md", key)
	secrets["notes.md"] = key
	for name := range secrets {
		Contains(t, m.Try("read_workspace_doc", Object{"path": name}).Text, "There is no such document")
		Lacks(t, m.Try("list_workspace_docs", Object{}).Text, name)
		Lacks(t, m.Try("search_workspace", Object{"query": "walrus"}).Text, name)
	}
}

func TestEditorsStartedInTheHomeDirectoryKeepTheirPlansApart(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	save := func(root, content string) {
		cmd := w.Command("mcp")
		cmd.Dir = w.UserDir
		client := sdk.NewClient(&sdk.Implementation{Name: "editor", Version: "1"}, nil)
		client.AddRoots(&sdk.Root{URI: (&url.URL{Scheme: "file", Path: root}).String()}) //nolint:staticcheck // Editors still offer roots.
		ctx, cancel := context.WithTimeout(t.Context(), Patience)
		defer cancel()
		session, err := client.Connect(ctx, &sdk.CommandTransport{Command: cmd}, nil)
		Must(t, err)
		defer session.Close()
		_, err = session.CallTool(ctx, &sdk.CallToolParams{Name: "save_plan", Arguments: Object{"name": "design", "content": content}})
		Must(t, err)
	}
	save(w.Project, "shop")
	save(t.TempDir(), "blog")
	StartsWith(t, ReadFile(t, plan(w, "design.md")), "shop")
	StartsWith(t, ReadFile(t, plan(w, "design-2.md")), "blog")

	// A server that starts in the project itself is the same owner.
	Contains(t, w.Agent("any").Call("save_plan", `{"name":"design","content":"shop again"}`), plan(w, "design.md"))
}

func TestNoMarkdownRecordLoadsATeammatesImage(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	const images = "![](http://127.0.0.1/a.png) ![b][ref] <img src=http://127.0.0.1/c.png>"
	m := w.Lead().Teammate("")
	m.Gets("ask_lead", Object{
		"question": "Is this right? " + images, "context": images + "\n\n[ref]: http://127.0.0.1/b.png", "from_agent": "![](http://127.0.0.1/d.png)",
		// In one cell of the log, the second option's link would end inside the third's code.
		"options": []string{"Yes " + images, `No [a](b "`, "Maybe `\") " + images + "`"},
	}, "pending", "")
	w.Run("reply", "lead/T1", "--choose", "1", "--text", "As in "+images)
	w.Agent("any").Call("save_plan", `{"name":"record","ids":["lead/T1"]}`)
	standard := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(html.WithUnsafe()))
	for name, markdown := range map[string]string{
		"log": w.Run("log", "--format", "md"), "export": w.Run("export", "--session", "lead"), "plan": ReadFile(t, plan(w, "record.md")),
	} {
		var page strings.Builder
		Must(t, standard.Convert([]byte(markdown), &page))
		Contains(t, page.String(), "![](", "127.0.0.1/a.png", "&lt;img src=")
		if image := regexp.MustCompile(`<img[^>]*>`).FindString(page.String()); image != "" {
			t.Errorf("the %s loads %s:\n%s", name, image, markdown)
		}
	}
}
