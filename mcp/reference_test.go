package mcp

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the generated part of docs/tools.md")

func TestTheToolReferenceIsCurrent(t *testing.T) {
	const path, mark = "../docs/tools.md", "<!-- The rest is generated from the schemas by `make docs`. -->\n"
	have, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	written, _, _ := strings.Cut(string(have), mark)
	want := written + mark + reference()
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if string(have) != want {
		t.Fatal("docs/tools.md is stale. Run `make docs`.")
	}
}

func reference() string {
	var b strings.Builder
	for _, set := range append(allSets(), toolSet{name: "team", tools: new(Team).tools}) {
		fmt.Fprintf(&b, "\n## The %s set\n", set.name)
		for _, t := range set.tools() {
			fmt.Fprintf(&b, "\n### `%s`\n\n%s\n", t.name, t.about)
			if len(t.fields) > 0 {
				b.WriteString("\n| argument | type | notes |\n|---|---|---|\n")
				writeFields(&b, "", t.fields)
			}
		}
	}
	b.WriteString("\n## Prompts\n\n| prompt | does | argument (optional) |\n|---|---|---|\n")
	for _, p := range prompts() {
		fmt.Fprintf(&b, "| `%s` | %s | `%s`: %s |\n", p.name, p.about, p.argument, p.argumentAbout)
	}
	return b.String()
}

func writeFields(b *strings.Builder, prefix string, fields []field) {
	for _, f := range fields {
		name, kind := prefix+f.name, string(f.kind)
		if f.enum != nil {
			kind = "`" + strings.Join(f.enum, "`, `") + "`"
		}
		if f.list {
			kind = "list of " + kind + "s"
		}
		if f.required {
			kind += "; **required**"
		}
		fmt.Fprintf(b, "| `%s` | %s | %s |\n", name, kind, strings.ReplaceAll(f.about, "|", `\|`))
		writeFields(b, name+"[].", f.fields)
	}
}
