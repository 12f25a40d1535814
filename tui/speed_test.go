package tui

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"golang.org/x/sys/unix"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/body"
)

// timeKeys times a key's whole way to the finished screen.
func timeKeys(b *testing.B, d *fixture, keys string) {
	presses, i := keysOf(keys), 0
	for b.Loop() {
		d.feed(presses[i%len(presses)])
		d.View()
		i++
	}
}

func BenchmarkKeyAmong1000Threads(b *testing.B) {
	for _, c := range []struct{ name, before, keys string }{
		{"move", "", "jk"}, {"choose", "", "1u"}, {"type", "e", "x<backspace>"}, {"filter", "/", "f<backspace>"}, {"review", "A1", "jk"},
	} {
		b.Run(c.name, func(b *testing.B) {
			timeKeys(b, newFixture(b, findings(1000)...).resize(120, 50).keys("/5<enter>A1<esc>"+c.before), c.keys)
		})
	}
}

func BenchmarkKeyOnAHugeThread(b *testing.B) {
	text := strings.Repeat("Some *words* that go on. ", 9900)
	changes := []state.Change{state.Post{Title: "Huge", Body: strings.ReplaceAll(text, ". ", ".\n\n")}}
	for i := range 200 {
		changes = append(changes, state.Update{Thread: "T1", Message: fmt.Sprint("Message ", i)})
	}
	b.Run("page", func(b *testing.B) { timeKeys(b, newFixture(b, changes...).resize(120, 50), "<space>b") })
	b.Run("type", func(b *testing.B) {
		d := newFixture(b, changes...).resize(120, 50)
		d.feed(tea.PasteMsg{Content: text})
		timeKeys(b, d.rest(), "x<backspace>")
	})
}

func BenchmarkKeyAmong5000Files(b *testing.B) {
	d := newFixture(b).git("init", "-q")
	for _, verb := range []string{"before", "after"} {
		for i := range 5000 {
			d.file(fmt.Sprintf("pkg%d/file%d.go", i%50, i), "package a\n\n"+strings.Repeat("func "+verb+"() {}\n", 3)+numberedCode(20)+fmt.Sprintln("//", i))
		}
		if verb == "before" {
			d.git("add", ".").git("commit", "-qm", "Start")
		}
	}
	d.resize(200, 45).agentDoes(state.Post{Title: "All", Diff: "uncommitted"}).rest()
	for _, c := range []struct{ name, before, keys string }{
		{"scroll", "G", "kj"}, {"move", "c", "kj"}, {"files", "", "{}"}, {"read", "", "m"}, {"search", "/", "z<backspace>"},
		{"tree", "<esc>o", "jk"}, {"narrow", "/", "7<backspace>"}, {"type", "<esc><esc>c", "x<backspace>"},
	} {
		d.keys(c.before)
		b.Run(c.name, func(b *testing.B) { timeKeys(b, d, c.keys) })
	}
}

// largeReviews are a long file and a large diff, each with 200 comments that were made on its last round.
func largeReviews(t testing.TB) map[string]*fixture {
	code := func(file, lines int, value string) string {
		var b strings.Builder
		for n := range lines {
			fmt.Fprintf(&b, "\tresult%d, err := compute(ctx, \"key %d\", %s) // What line %d of file %d is for.\n", n, n, value, n, file)
		}
		return b.String()
	}
	prose := strings.ReplaceAll(strings.ReplaceAll(code(0, 2500, "it"), "\t", ""), "\n", "\n\n")
	changed := newFixture(t).git("init", "-q")
	for _, value := range []string{"before", "after"} {
		for file := range 200 {
			changed.file(fmt.Sprintf("pkg/file%d.go", file), code(file, 25, value)+code(file+200, 100, "same"))
		}
		if value == "before" {
			changed.git("add", ".").git("commit", "-qm", "Start")
		}
	}
	reviews := map[string]*fixture{
		"code":  reviewOf(t, "a.go", code(0, 5000, "it")),
		"prose": reviewOf(t, "a.md", prose),
		"diff":  changed.agentDoes(state.Post{Title: "All", Diff: "uncommitted"}).rest(),
	}
	for name, d := range reviews {
		src := d.Store.Texts.Source(d.Snap.Project, d.resting.current(), state.InReview)
		var comments []state.Action
		for i := range 200 {
			path, line := fmt.Sprintf("pkg/file%d.go", i), 3
			if src.Diff == nil {
				line = 24*i + 1
			}
			comments = append(comments, state.Write{Thread: "T1", Anchor: src.Key(state.Remark, path, false, body.Line(line)), Text: fmt.Sprint("Why ", i, "?")})
		}
		_, err := d.Store.Do(d.Session, state.Terminal, append(comments, state.Send{})...)
		check(t, err)
		d.rest().hear()
		file := map[string]string{"code": "a.go", "prose": "a.md", "diff": "pkg/file0.go"}[name]
		text, err := os.ReadFile(filepath.Join(d.Session.Project, file))
		check(t, err)
		d.file(file, "New.\n\n"+strings.ReplaceAll(string(text), "2, err", "2, failure")).agentDoes(state.Update{Thread: "T1", Message: "Done."})
		d.rest().resize(120, 50).keys("cd")
	}
	return reviews
}

// keysInAReview each leave the pane as they found it, so that they can be repeated.
var keysInAReview = [][2]string{
	{"move", "jk"}, {"page", "<space>b"}, {"ends", "Gg"}, {"comments", "<tab>"}, {"jump", "f<esc>"},
	{"search", "/zq<esc>"}, {"strike", "Gkxx"}, {"write", "Gkcy<enter>X"}, {"accept", "g<tab>a<shift+tab>a"},
}

// worked returns this thread's CPU time. On a busy machine the clock would also count other programs' turns.
func worked(t *testing.T) time.Duration {
	var spent unix.Timespec
	if err := unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &spent); err != nil {
		t.Fatal(err)
	}
	return time.Duration(spent.Nano())
}

func TestAKeyInALargeReviewTakesUnderAFrame(t *testing.T) {
	const limit = 16 * time.Millisecond
	if info, _ := debug.ReadBuildInfo(); slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("times under the race detector say nothing about the program")
	}
	defer debug.SetGCPercent(debug.SetGCPercent(100)) // `make test` collects more rarely, which would flatter the times.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	for name, d := range largeReviews(t) {
		for _, c := range keysInAReview {
			presses := keysOf(c[1])
			// Each key counts with its best time, since the rest is the collector and cold caches.
			best := slices.Repeat([]time.Duration{time.Hour}, len(presses))
			for round := 0; round < 3 || round < 20 && slices.Max(best) > limit; round++ {
				for i, key := range presses {
					began := worked(t)
					d.feed(key)
					d.View()
					best[i] = min(best[i], worked(t)-began)
					equal(t, len(d.held), 0)
					d.rest()
				}
			}
			if t.Log(name, c[0], slices.Max(best)); slices.Max(best) > limit {
				t.Errorf("%s: the keys %s take %v", name, c[1], best)
			}
		}
	}
}
