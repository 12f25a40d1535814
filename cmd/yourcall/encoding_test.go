package main

import (
	"path/filepath"
	"strings"
	"testing"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
	"github.com/yourcall-mcp/yourcall/state"
)

func TestStandardInputIsUnicodeOrRefused(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	a := w.Agent("any")
	a.Call("post_threads", OneFinding)
	reply := func(input string) (string, error) {
		cmd := w.Command("reply", "T1", "--text", "-")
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
		Contains(t, out, want)
	}
	_, err := reply("\xff\xfeC\x00a\x00f\x00\xe9\x00")
	Must(t, err)
	Contains(t, a.Poll(), "Café")
}

func TestATokenFileThatIsNotUTF8IsNamed(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	token := filepath.Join(w.Home, "token")
	w.Write(token, "s\x00e\x00c\x00r\x00e\x00t\x00")
	lead := []string{"lead", "--workspace", w.Project, "--host", "127.0.0.1", "--mcp-port", "0", "--token-file", token}
	for _, args := range [][]string{lead, {"web"}} {
		out, code := w.Try(args...)
		if code != 1 {
			t.Fatalf("%s exits with %d", args[0], code)
		}
		Contains(t, out, token, "is not UTF-8")
	}
}
