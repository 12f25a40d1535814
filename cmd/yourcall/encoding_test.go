package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/yourcall-mcp/yourcall/state"
)

func TestStandardInputIsUnicodeOrRefused(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	a := w.agent("any")
	a.call("post_threads", oneFinding)
	reply := func(input string) (string, error) {
		cmd := w.command("reply", "T1", "--text", "-")
		cmd.Stdin = strings.NewReader(input)
		out, err := cmd.CombinedOutput()
		return string(out), err
	}
	for input, want := range map[string]string{
		"Caf\xe9":                            "Standard input is not UTF-8.",
		"O\x00K\x00":                         "Standard input is not UTF-8 text",
		strings.Repeat("計", 2*state.MaxText): "256 KiB", // It is cut within a character.
	} {
		out, err := reply(input)
		if err == nil {
			t.Fatalf("%.20q was taken", input)
		}
		contains(t, out, want)
	}
	_, err := reply("\xff\xfeC\x00a\x00f\x00\xe9\x00")
	must(t, err)
	contains(t, a.poll(), "Café")
}

func TestATokenFileThatIsNotUTF8IsNamed(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	token := filepath.Join(w.home, "token")
	w.write(token, "s\x00e\x00c\x00r\x00e\x00t\x00")
	lead := []string{"lead", "--workspace", w.project, "--host", "127.0.0.1", "--mcp-port", "0", "--token-file", token}
	for _, args := range [][]string{lead, {"web"}} {
		out, code := w.try(args...)
		if code != 1 {
			t.Fatalf("%s exits with %d", args[0], code)
		}
		contains(t, out, token, "is not UTF-8")
	}
}
