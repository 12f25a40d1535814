package render

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/yourcall-mcp/yourcall/state"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func read(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestGolden(t *testing.T) {
	for name, format := range map[string]state.Format{"tour.md": state.Markdown, "tour.html": state.HTML} {
		for _, width := range []int{40, 80} {
			golden := fmt.Sprintf("%s.%d.golden", name, width)
			got := draw(read(t, name), format, width) + "\n"
			if *update {
				if err := os.WriteFile("testdata/"+golden, []byte(got), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			if got != read(t, golden) {
				t.Errorf("%s differs; check this, and run with -update:\n%s", golden, got)
			}
		}
	}
}

func TestAnchorsPointAtTheirHeadings(t *testing.T) {
	for format, body := range map[state.Format]string{
		state.Markdown: "intro\n# Data *model*\ntext\n> ## Data model\n",
		state.HTML:     "intro<h1>Data <i>model</i></h1>text<blockquote><h2>Data model</h2></blockquote>",
	} {
		doc := Body(body, format, Options{Width: 40})
		var ids []string
		for _, a := range doc.Anchors {
			ids = append(ids, a.ID)
			if got := stripped(doc.Lines[a.Line : a.Line+1]); a.Label != "Data model" || !strings.HasSuffix(got, a.Label) {
				t.Errorf("%s: %+v points at %q", format, a, got)
			}
		}
		if !slices.Equal(ids, []string{"data-model", "data-model-2"}) {
			t.Errorf("%s: anchors %q", format, ids)
		}
	}
}

func TestOnlyWrappedProseIsReflowed(t *testing.T) {
	long := "This sentence was wrapped by an editor at about seventy columns, so it"
	for body, lines := range map[string]int{long + "\ngoes on.": 1, long + ".\nNext: this.": 2, "file: a.go\nline: 3": 2, long + "  \ngoes on.": 2} {
		if got := draw(body, "", 200); strings.Count(got, "\n")+1 != lines {
			t.Errorf("want %d lines:\n%s", lines, got)
		}
	}
}

func TestOnlyWebAddressesLookLikeLinks(t *testing.T) {
	for address, link := range map[string]bool{"https://e.example": true, "javascript:go()": false, "thread:T7": false} {
		got := Body("[words]("+address+")", "", Options{Width: 80}).Lines[0]
		if strings.HasPrefix(got, "words") == link {
			t.Errorf("%s is drawn as %q", address, got)
		}
	}
}

func TestNoColorHasNoColour(t *testing.T) {
	got := strings.Join(Body(read(t, "tour.md"), "", Options{Width: 80, Theme: Theme{NoColor: true}}).Lines, "\n")
	if strings.Contains(got, "8;2;") || !strings.Contains(got, "`RefundHandler`") {
		t.Errorf("want no colours, and backticks in their place:\n%q", got)
	}
}

func TestBodyFromManyGoroutines(t *testing.T) {
	body := read(t, "tour.md")
	want := draw(body, "", 60)
	var wg sync.WaitGroup
	for range 4 {
		wg.Go(func() {
			if got := draw(body, "", 60); got != want {
				t.Errorf("got:\n%s", got)
			}
		})
	}
	wg.Wait()
}

func BenchmarkBody(b *testing.B) {
	body := read(b, "tour.md")
	for b.Loop() {
		Body(body, "", Options{Width: 80, Theme: dark})
	}
}
