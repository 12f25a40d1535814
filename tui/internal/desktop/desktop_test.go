package desktop

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheEditorGetsThePathAsOneArgument(t *testing.T) {
	tools := t.TempDir()
	for editor, want := range map[string]string{"vim": "+12|/a $(b);.go|", "code --wait": "--wait|--goto|/a $(b);.go:12|", "hx": "/a $(b);.go:12|"} {
		script(t, tools, strings.Fields(editor)[0], `printf '%s|' "$@"`)
		t.Setenv("VISUAL", filepath.Join(tools, editor))
		if out, err := EditorCommand("/a $(b);.go", 12).Output(); err != nil || string(out) != want {
			t.Errorf("%s got %q, %v, want %q", editor, out, err, want)
		}
	}
}

func TestPbcopyIsToldThatTheTextIsUTF8(t *testing.T) {
	tools := t.TempDir()
	script(t, tools, "pbcopy", `[ "$LC_ALL" = en_US.UTF-8 ] && /bin/cat >"$0.in"`)
	for name, value := range map[string]string{"PATH": tools, "LC_ALL": "C", "SSH_TTY": "", "SSH_CONNECTION": ""} {
		t.Setenv(name, value)
	}
	took := pipeTo("Café", clipboardPrograms("darwin")[0]...)
	if input, err := os.ReadFile(filepath.Join(tools, "pbcopy.in")); !took || string(input) != "Café" {
		t.Fatalf("pbcopy got %q, %v", input, err)
	}
}

func script(t *testing.T, dir, name, text string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\n"+text), 0o700); err != nil {
		t.Fatal(err)
	}
}
