package text

import "testing"

func TestMarkdownLineEnds(t *testing.T) {
	const want = "a\n\nb\nc\nd\n"
	if got := MarkdownLineEnds("a\r\rb\r\nc\nd\r"); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
