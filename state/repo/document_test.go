package repo

import (
	"path/filepath"
	"testing"
)

func TestACarriageReturnEndsALineOnlyInMarkdown(t *testing.T) {
	const content = "a\r\rb\r\nc\n"
	for name, want := range map[string]string{"plan.md": "a\n\nb\nc\n", "PLAN.Markdown": "a\n\nb\nc\n", "main.go": "a\r\rb\nc\n"} {
		dir := tree(t, map[string]string{name: content})
		if got, err := ReadDocument(filepath.Join(dir, name)); got != want {
			t.Errorf("%s: got %q and %v, want %q", name, got, err, want)
		}
	}
}
