package mcp_test

import (
	"context"
	"net/url"
	"os"
	"path/filepath"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
)

func TestAServerStartedNowhereFindsItsProject(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name, version            string
		inHome, inProject, byEnv bool
	}{
		{name: "CLAUDE_PROJECT_DIR comes before roots", byEnv: true},
		{name: "roots, from the home directory", inHome: true, version: "2025-06-18"},
		{name: "roots, in the newest protocol"},
		{name: "a real working directory comes first", inProject: true},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			w := NewWorld(t)
			w.Project += " #1"
			Must(t, os.Mkdir(w.Project, 0o700))
			other, root := t.TempDir(), w.Project
			cmd := w.Command("mcp")
			switch cmd.Dir = "/"; {
			case c.inHome:
				cmd.Dir = w.UserDir
			case c.byEnv:
				cmd.Env, root = append(cmd.Env, "CLAUDE_PROJECT_DIR="+w.Project), other
			case c.inProject:
				cmd.Dir, cmd.Env, root = w.Project, append(cmd.Env, "CLAUDE_PROJECT_DIR="+other), other
			}
			client := sdk.NewClient(&sdk.Implementation{Name: "editor", Version: "1"}, nil)
			for _, dir := range []string{filepath.Join(other, "missing"), root} {
				client.AddRoots(&sdk.Root{URI: (&url.URL{Scheme: "file", Path: dir}).String()}) //nolint:staticcheck // Editors still offer roots.
			}
			ctx, cancel := context.WithTimeout(t.Context(), Patience)
			defer cancel()
			session, err := client.Connect(ctx, &sdk.CommandTransport{Command: cmd}, &sdk.ClientSessionOptions{ProtocolVersion: c.version})
			Must(t, err)
			defer session.Close()
			for _, title := range []string{"First", "Second"} {
				_, err = session.CallTool(ctx, &sdk.CallToolParams{Name: "post_threads", Arguments: Object{"threads": []Object{{"title": title}}}})
				Must(t, err)
			}
			Contains(t, w.Run("show"), "First", "Second")
		})
	}
}
