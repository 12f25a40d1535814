package syntax

import (
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
)

// patient has time to spare, since a busy machine may need the whole allowance to compile a lexer.
func patient() *Highlighter { return &Highlighter{spent: -time.Minute} }

func TestANameOrAPathPicksTheLexer(t *testing.T) {
	for name, want := range map[string]string{
		"a/b.tsx": "TypeScript", "Dockerfile": "Docker", "x/CMakeLists.txt": "CMake", "c++": "C++", "a.yml": "YAML",
		"Go": "Go", "OLD.SQL": "SQL", "": "", "text": "", "no such [language": "",
	} {
		got := ""
		if lexer := lexerFor(name); lexer != nil {
			got = lexer.Config().Name
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", name, got, want)
		}
	}
}

func TestTokensSpanLinesAndKeepEveryByte(t *testing.T) {
	got := patient().Lines([]string{"/* a\rb", "c */", "", "return 1", "bad \xff"}, "go")
	want := [][]Token{
		{{Text: "/* a\rb", Kind: Comment}},
		{{Text: "c */", Kind: Comment}},
		nil,
		{{Text: "return", Kind: Keyword}, {Text: " "}, {Text: "1", Kind: Constant}},
		{{Text: "bad \xff"}},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v, want %#v", got, want)
	}
}

func TestCodePastTheBoundsIsPlain(t *testing.T) {
	comment := "// " + strings.Repeat("x", 1000)
	got := patient().Lines(slices.Repeat([]string{comment}, 100), "go")
	if len(got) != 100 || got[0][0].Kind != Comment || got[99][0] != (Token{Text: comment}) {
		t.Errorf("of %d lines, the first is %q and the last %q", len(got), got[0][0].Kind, got[len(got)-1][0].Kind)
	}
	late := Highlighter{spent: maxTime}
	if got := late.Lines([]string{comment}, "go"); got[0][0] != (Token{Text: comment}) {
		t.Errorf("with no time left, got the kind %q", got[0][0].Kind)
	}
}

func TestOnlyANameThatALanguageCouldHaveIsSearchedFor(t *testing.T) {
	for name, want := range map[string]string{
		"notes.txt": "", "data.unheard-of": "", "NOTICE": "",
		"CMakeLists.txt": "CMake", "main.go.orig": "Go", "ci.yml": "YAML", "Dockerfile": "Docker", "golang": "Go",
	} {
		got := ""
		if lexer := lexerFor(name); lexer != nil {
			got = lexer.Config().Name
		}
		if searched := worthSearching(name); got != want || want == "" && searched {
			t.Errorf("%s is %q, and not %q; searched for: %v", name, got, want, searched)
		}
	}
}
