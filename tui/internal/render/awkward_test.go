package render

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/yourcall-mcp/yourcall/state"
)

type awkward struct {
	Name     string
	Body     string
	MustShow []string `json:"must_show"`
}

func shows(name, body string, mustShow ...string) awkward { return awkward{name, body, mustShow} }

// whole is a body that has no markup, so all of it must show.
func whole(name, body string) awkward { return shows(name, body, body) }

var awkwardMarkdown = []awkward{
	whole("a tag on a line of its own", "<div class=\"x\">\n<details><summary>Why</summary>\n</div>"),
	whole("nested generics", "Result<Vec<Box<dyn Error>>, ()> and List<? extends T>"),
	whole("a processing instruction", "<?php echo $x; ?> <![CDATA[ raw ]]> <!DOCTYPE html>"),
	whole("comparisons", "if a<b && c>d then x<-y"),
	whole("Python's special names", "__init__.py calls obj.__enter__() and __class_getitem__"),
	whole("arithmetic", "2*3*4 is a*b + c*d, and x**2 + y**2"),
	whole("globs", "src/*.go, test/*.go and lib/**/*.ts, app/**/*.ts"),
	whole("ranges with tildes", "5~10 ms or 20~30 ms, about ~3 in ~/bin"),
	whole("snake case", "max_retry_count and _private_name"),
	whole("a Windows path", `C:\Users\dev\new folder\table.txt`),
	whole("a query that looks like entities", "/find?a=1&copy=2&reg=eu&lt=5 and &notanentity; and &#;"),
	whole("an emoji's short name", "a :smile: and std::vec::Vec"),
	whole("indexing", "rows[0][1] and m[key] and [unclosed"),
	whole("format verbs", "%s %d %!v {{.Name}} ${HOME} $(id)"),
	whole("Thai without spaces", strings.Repeat("การคืนเงินข้ามการตรวจสอบ", 8)),
	whole("Arabic and Hebrew", "خطأ في الطلب ואז שגיאה"),
	whole("flags and families", "🇯🇵 👨‍👩‍👧‍👦 1️⃣ 🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"),
	whole("piled-up accents", "z"+strings.Repeat("\u0301", 200)+" end"),
	shows("entities in code", "write `&lt;` as `&amp;lt;`\n```\n&#27; &amp;\n```", "&lt;", "&amp;lt;", "&#27; &amp;"),
	shows("an escaped entity", `\&amp; and &amp;lt;`, "&amp; and &lt;"),
	shows("concealing colour", "a \x1b[8msecret &#27;[8mtwice", "␛[8msecret", "␛[8mtwice"),
	shows("eight-bit controls", "a\u009b2Jb \x9b2Jc \u0090q", "‹U+009B›2Jb", "‹0x9B›2Jc", "‹U+0090›q"),
	shows("backspaces", "safe\b\b\b\bevil\x7f\x00", "safe␈␈␈␈evil␡"),
	shows("overrides as entities", "a&#x202e;b&#8294;c&rlm;d", "a‹U+202E›b‹U+2066›c‹U+200F›d"),
	shows("invisible tags", "ok\U000e0072\U000e006d", "ok‹U+E0072›‹U+E006D›"),
	shows("line separators", "a\u2028b\u0085c\vd\fe&#13;f&#10;g&Tab;h", "a‹U+2028›b‹U+0085›c␋d␌e␍fgh"),
	shows("an escape in every place", "# h\x1bc\n[l\x1bc](u&#27;c \"t\x1bc\")\n\n|x\x1bc|\n|-|\n|y&#27;c|\n\n```\x1bc\nz\x1bc\n```",
		"h␛c", "l␛c", "u␛c", "t␛c", "x␛c", "y␛c", "z␛c"),
	shows("a link that lies", "[https://bank.example](https://evil.example/x)", "https://evil.example/x"),
	shows("other links", "[a](#setup) [b](thread:T7) [](https://e.example) <x@y.example>", "#setup", "thread:T7", "https://e.example", "x@y.example"),
	shows("a remote image", `![a chart](https://e.example/c.png "Q3")`, "a chart", "https://e.example/c.png", "Q3"),
	shows("a definition that nothing uses", "[TODO]: remove\n[^1]: https://e.example", "[TODO]: remove", "[^1]: https://e.example"),
	shows("numbers that skip", "3. a\n7. b\n12. c", "3. a", "7. b", "12. c"),
	shows("a pipe in a cell's code", "|type|use|\n|-|-|\n|`a | b`|union|", "a | b", "union"),
	shows("surplus cells", "|a|b|\n|-|-|\n|1|2|EXTRA|MORE|", "EXTRA", "MORE"),
	shows("a wide header alone", "|"+strings.Repeat("a long heading|", 20)+"LAST|\n"+strings.Repeat("|-", 21), "LAST"),
	shows("a wide table's empty column", "|"+strings.Repeat("heading|", 30)+"UNUSED|\n"+strings.Repeat("|-", 31)+"\n|x|", "UNUSED"),
	shows("words behind a fence", "```go title=\"main.go\"\nx\n```\n```oops\n```", `title="main.go"`, "oops"),
	shows("struck words", "~~do~~ do not", "~do~ do not"),
	shows("deep lists", strings.Repeat("1. ", 30)+"BOTTOM", "BOTTOM"),
	shows("deep quotes", strings.Repeat("> ", 60)+"BOTTOM", "BOTTOM"),
}

var awkwardHTML = []awkward{
	shows("escapes", "<p>a&#27;]52;c;x\x07b<img alt='c&#27;d'><input value='e\x1bf'><a href='g\x1bh'>i</a>", "a␛]52;c;x␇b", "c␛d", "e␛f", "g␛h"),
	shows("tags never closed", "<ul><li>one<li><b>two<table><td>three", "one", "two", "three"),
	shows("only a script", "<script>draw()</script>", "draw()"),
	shows("a table in a table", "<table><tr><td><table><tr><td>a<td>b</table><td>c</table>", "a b", "c"),
	shows("a linked card", `<a href="https://e.example"><h2>Plan</h2><p>Free</p></a>`, "Plan", "Free", "https://e.example"),
	shows("text in a picture", "<svg><title>Load</title><text>peak</text></svg>", "Load", "peak"),
	shows("no markup", "just words", "just words"),
}

func TestAwkwardTextShows(t *testing.T) {
	data, err := os.ReadFile("testdata/awkward-text.json")
	if err != nil {
		t.Fatal(err)
	}
	var cases []awkward
	if err := json.Unmarshal(data, &cases); err != nil {
		t.Fatal(err)
	}
	for format, cases := range map[state.Format][]awkward{state.Markdown: append(cases, awkwardMarkdown...), state.HTML: awkwardHTML} {
		for _, c := range cases {
			t.Run(c.Name, func(t *testing.T) {
				for _, width := range []int{40, 80, 200} {
					for _, theme := range themes {
						doc := Body(c.Body, format, Options{Width: width, Theme: theme})
						checkSafe(t, doc.Lines)
						got := stripped(doc.Lines)
						for _, want := range c.MustShow {
							if !strings.Contains(squeezed(got), squeezed(want)) {
								t.Fatalf("%q is missing at %d columns:\n%s", want, width, got)
							}
						}
						if doc.Width > width && !strings.Contains(c.Body, "```") {
							t.Fatalf("%d wide at %d columns:\n%s", doc.Width, width, got)
						}
					}
				}
			})
		}
	}
}
