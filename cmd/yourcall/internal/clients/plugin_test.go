package clients

import (
	"flag"
	"os"
	"path/filepath"
	"testing"
)

var update = flag.Bool("update", false, "write the plugin's files anew")

func TestThePluginHasWhatSetupWrites(t *testing.T) {
	for _, client := range []string{"claude", "codex"} {
		files, err := PluginFiles(client)
		if err != nil || len(files) != 2 {
			t.Fatalf("want a server and hooks for %s, got %q: %v", client, files, err)
		}
		for path, want := range files {
			path = filepath.Join("../../../../mcp/plugin", path)
			if *update {
				if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			if have, err := os.ReadFile(path); string(have) != want {
				t.Errorf("%s is stale (%v): run make plugin", path, err)
			}
		}
	}
}
