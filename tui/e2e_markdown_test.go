package tui_test

import (
	"path/filepath"
	"testing"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
)

func TestTheMarkdownStyleComesFromTheFileOrGlamoursVariable(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.Agent("claude-code").Call("post_threads", Object{"threads": []Object{{"title": "Style", "body": "## Plan\n**Now**"}}})
	w.Write(filepath.Join(w.UserDir, "mine.json"), `{"h2": {"prefix": "§ "}}`)
	w.Write(filepath.Join(w.Home, "config.toml"), `markdown_style = "~/mine.json"`)
	tm := w.Terminal(100, 30)
	tm.See(tm.Start(Binary(), "--dir", w.Project), "§ Plan")
	tm.See(tm.Start("env", "GLAMOUR_STYLE=ascii", Binary(), "--dir", w.Project), "## Plan", "**Now**")
	tm.See(tm.Start("env", "GLAMOUR_STYLE=drakula", Binary(), "--dir", w.Project), "## Plan", `"drakula" is neither`)
	Contains(t, w.Run("show", "T1"), "## Plan")

	w.Env = append(w.Env, "GLAMOUR_STYLE=drakula")
	for _, command := range []string{"show", "doctor"} {
		out, _ := w.Command(command).CombinedOutput()
		Contains(t, string(out), `"drakula" is neither a file nor one of`)
	}
}
