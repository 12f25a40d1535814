package main

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestTheMarkdownStyleComesFromTheFileOrGlamoursVariable(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.agent("claude-code").call("post_threads", object{"threads": []object{{"title": "Style", "body": "## Plan\n**Now**"}}})
	w.write(filepath.Join(w.userDir, "mine.json"), `{"h2": {"prefix": "§ "}}`)
	w.write(filepath.Join(w.home, "config.toml"), `markdown_style = "~/mine.json"`)
	tm := w.terminal(100, 30)
	tm.see(tm.start(binary, "--dir", w.project), "§ Plan")
	tm.see(tm.start("env", "GLAMOUR_STYLE=ascii", binary, "--dir", w.project), "## Plan", "**Now**")
	tm.see(tm.start("env", "GLAMOUR_STYLE=drakula", binary, "--dir", w.project), "## Plan", `"drakula" is neither`)
	contains(t, w.run("show", "T1"), "## Plan")

	w.env = append(w.env, "GLAMOUR_STYLE=drakula")
	for _, command := range []string{"show", "doctor"} {
		out, _ := w.command(command).CombinedOutput()
		contains(t, string(out), `"drakula" is neither a file nor one of`)
	}
}

func TestTheBrowserWrapsProseFencesAndCodeOnRequest(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("word ", 60)
	_, b := newWorld(t).browse(object{"title": "Wide", "body": "```markdown\n" + long + "\n```\n```go\n" + long + "\n```"})
	const scrolling = `$$("#reader pre").map(pre => pre.scrollWidth > pre.clientWidth).join()`
	b.until(scrolling + ` === "false,true"`)
	b.keys("W")
	b.until(scrolling + ` === "false,false"`)
}

func TestASectionStaysOpenAroundAComment(t *testing.T) {
	t.Parallel()
	_, b := newWorld(t).browse(object{"title": "Section", "body": "<details>\n<summary>Why</summary>\n\n## Risks\nFew.\n</details>"})
	b.click(".section .anchor")
	b.until(`document.activeElement.matches(".section .comment textarea")`)
	b.keys("Name them.\r")
	b.until(`!document.activeElement.matches("textarea") && $(".section").open`)
}
