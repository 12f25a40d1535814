package tui

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"unicode"

	tea "charm.land/bubbletea/v2"
	"pgregory.net/rapid"

	"github.com/charmbracelet/x/ansi"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/present"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
)

var update = flag.Bool("update", false, "rewrite the golden screens and the docs' key table")

func golden(t *testing.T, path, got string) {
	t.Helper()
	if *update {
		check(t, os.WriteFile(path, []byte(got), 0o644))
	}
	want, err := os.ReadFile(path)
	check(t, err)
	if got != string(want) {
		t.Fatalf("%s is out of date; if this is right, run go test ./tui -update:\n%s", path, got)
	}
}

func TestGoldenScreens(t *testing.T) {
	for _, width := range []int{40, 80, 140} {
		var all strings.Builder
		d := newFixture(t).resize(width, 28)
		shoot := func(name string) { fmt.Fprintf(&all, "=== %s\n%s", name, d.screen()) }
		shoot("empty")
		changes := []state.Change{design(), state.SetSummary{Text: "Checkout review: one design choice, four findings"}}
		for _, f := range [][2]string{
			{"Refund skips the ownership check", "high"}, {"Missing index on orders.user_id", "perf"},
			{"Retry loop has no upper bound", "medium"}, {"Typo in an error", "low"},
		} {
			p := finding(f[0])
			p.Tags = f[1:]
			changes = append(changes, p)
		}
		d.agentDoes(changes...).rest().keys("j12gx2Too much to operate.<enter>")
		shoot("thread")
		d.keys("v")
		shoot("compare")
		d.keys("v1Eand build the relay first, before anything else is moved")
		shoot("writing")
		d.keys("<enter>3d")
		shoot("review")
		d.keys("<esc>p")
		shoot("picker")
		d.keys("<esc>?")
		shoot("help")
		golden(t, fmt.Sprintf("testdata/screens-%d.txt", width), all.String())
	}
}

func TestTheDocsHaveTheKeyTable(t *testing.T) {
	const path, begin, end = "../docs/keys.md", "<!-- keys -->\n", "<!-- /keys -->"
	var b strings.Builder
	heading := ""
	row := func(group, columns string, cells ...string) {
		if group != heading {
			heading = group
			fmt.Fprintf(&b, "\n### %s\n\n| %s |\n|%s\n", group, columns, strings.Repeat("---|", len(cells)))
		}
		fmt.Fprintf(&b, "| %s |\n", strings.ReplaceAll(strings.Join(cells, " | "), "`|`", "`\\|`"))
	}
	code := func(words []string) string { return "`" + strings.Join(words, "` `") + "`" }
	d := newFixture(t)
	for _, g := range d.resting.keyTable() {
		for _, k := range g.keys {
			if k.Help != "" {
				row(g.name, "key | action | name", code(k.Labels(nil)), d.Keys.Sprintf(k.Help), code(k.Names()))
			}
		}
	}
	for _, mark := range present.Marks() {
		row("Marks", "mark | meaning", "`"+ansi.Strip(d.Glyph(mark))+"`", mark.Meaning())
	}
	page, err := os.ReadFile(path)
	check(t, err)
	before, _, _ := strings.Cut(string(page), begin)
	_, after, _ := strings.Cut(string(page), end)
	golden(t, path, before+begin+b.String()+"\n"+end+after)
}

// sgr matches a style, and either end of a link to the web or to mail.
var sgr = regexp.MustCompile(`\x1b\[[0-9;:]*m|\x1b\]8;(?:id=\w+;(?:https?://|mailto:)[!-~]*|;)\a`)

// unsafe returns what is wrong with the screen, or "".
func (d *fixture) unsafe() string {
	v := d.View()
	lines := strings.Split(v.Content, "\n")
	control := func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control) }
	if len(lines) > d.Height || strings.ContainsFunc(v.WindowTitle, control) || strings.Contains(v.Content, "\x1b[8m") {
		return fmt.Sprintf("%d lines, titled %q:\n%q", len(lines), v.WindowTitle, v.Content)
	}
	if c := v.Cursor; c != nil && (c.X < 0 || c.X >= d.Width || c.Y < 0 || c.Y >= d.Height) {
		return fmt.Sprintf("the cursor is at %v", c.Position)
	}
	for _, line := range lines {
		if look.Width(line) > d.Width || strings.ContainsFunc(sgr.ReplaceAllString(line, ""), control) {
			return fmt.Sprintf("at width %d: %q", d.Width, line)
		}
	}
	return ""
}

func TestNoLineIsTooWideAndNoControlEscapes(t *testing.T) {
	pieces := rapid.SampledFrom([]string{
		"word ", "\x1b[8m", "\x1b]52;c;aGk=\a", "\u009b2J", "&#27;[8m", "\u202e", "\r", "\n", "\t", "\x00", "日本語", "👩‍👩‍👧", "e\u0301",
		"\n# Head\n", "\n```\n", "Vec<T>", strings.Repeat("long", 25),
	})
	text := rapid.Custom(func(r *rapid.T) string { return "a" + strings.Join(rapid.SliceOfN(pieces, 0, 4).Draw(r, "pieces"), "") })
	keys := rapid.SampledFrom(strings.Fields(`1 2 9 j k G x x1 + a e E c n r d u s A / v i p ] ? z h l K X y b
		c c f J o [ } { m - N U Q
		<enter> <esc> <esc> <tab> <space> <up> <down> <backspace> <ctrl+j> <ctrl+r> <ctrl+w>`))
	if checks := flag.Lookup("rapid.checks"); checks.Value.String() == checks.DefValue && os.Getenv("RAPID_CHECKS") == "" {
		check(t, checks.Value.Set("20")) // Each check writes real files.
	}
	rapid.Check(t, func(r *rapid.T) {
		say := func() string { return text.Draw(r, "text") }
		d := newFixture(t, state.SetSummary{Text: say()}, state.SetActivity{Text: say()}, state.Post{
			Title: say(), Body: say(), Tags: []string{say()}, Location: say(), QuickReplies: []string{say(), say()},
			Multi: rapid.Bool().Draw(r, "multi"),
			Options: []state.OptionChange{
				{Label: say(), Description: say(), Pros: []string{say()}, Cons: []string{say()}, Body: say()},
				{Label: "b" + say(), Status: state.Recommended, Reason: say()},
			},
		}, finding("c"+say()))
		review := state.Post{Title: "Review", File: rapid.SampledFrom([]string{"a.md", "a.go"}).Draw(r, "file")}
		revise := func() {
			d.file(review.File, strings.ReplaceAll(say()+"\n\n"+say(), "\x00", "")).agentDoes(review).rest()
		}
		revise()
		d.agent.Begin(say())
		d.Session.Label, d.resting.editors.SavedReplies = say(), []string{say()}
		commits := []string{"\x1b[8m", d.commit("", strings.ReplaceAll(say(), "\x00", ""))}
		check(t, os.WriteFile(filepath.Join(d.Session.Project, ".git", "HEAD"), []byte("ref: refs/heads/"+say()), 0o600))
		for range 50 {
			switch rapid.IntRange(0, 19).Draw(r, "step") {
			case 0:
				d.resize(rapid.IntRange(1, 200).Draw(r, "width"), rapid.IntRange(1, 60).Draw(r, "height"))
			case 1:
				d.feed(tea.PasteMsg{Content: say()})
			case 2:
				d.agentDoes(state.Update{Thread: "T1", Message: say(), Body: new(say()), Commit: rapid.SampledFrom(commits).Draw(r, "commit")}).rest()
			case 3, 4:
				d.rest()
			case 5:
				revise()
			case 6:
				d.feed(tea.MouseClickMsg{X: rapid.IntRange(0, 80).Draw(r, "x"), Y: rapid.IntRange(0, 30).Draw(r, "y"), Button: tea.MouseLeft})
			default:
				d.burst(keys.Draw(r, "key"))
			}
			if wrong := d.unsafe(); wrong != "" {
				r.Fatal(wrong)
			}
		}
	})
}

func TestNoColorHasNone(t *testing.T) {
	d := newFixture(t, append(review30(t), design())...)
	t.Setenv("NO_COLOR", "1")
	d.Palette = look.ForTheme("auto")
	for _, keys := range []string{"1", "G", "v", "<esc>s", "?"} {
		if screen := d.keys(keys).View().Content; regexp.MustCompile(`[\[;][34]8[;:]`).MatchString(screen) {
			t.Fatalf("colour in %q", screen)
		}
	}
}

func TestCodeAtALocationIsShownOnlyFromTheProject(t *testing.T) {
	d := newFixture(t, state.Post{Title: "In", Location: "main.go:2"}, state.Post{Title: "Out", Location: "../secret:1"})
	check(t, os.WriteFile(filepath.Join(d.Session.Project, "main.go"), []byte("package main\nvar x = 1 // "+strings.Repeat("-", 80)+"END\n"), 0o600))
	check(t, os.WriteFile(filepath.Join(d.Session.Project, "..", "secret"), []byte("hunter2\n"), 0o600))
	d.Pages.Expire()
	d.keys("g").sees("1 │ package main", "2 ┃ var x = 1", "↔ h l").seesNo("END").keys("lllll").sees("END")
	check(t, os.WriteFile(filepath.Join(d.Session.Project, "main.go"), []byte("package main\n// caf\xe9\n"), 0o600))
	d.Pages.Expire()
	d.keys("hhhhh").sees("main.go is not UTF-8")
	d.keys("j").seesNo("hunter2").keys("f").sees("! ../secret leads outside the project")
}

func TestOnlyWideBlocksScrollSideways(t *testing.T) {
	d := newFixture(t, state.Post{Title: "Wide", Body: "Prose stays.\n\n```\nshort\n" + strings.Repeat("-", 100) + "END\ntail\n```\n\nSo does this."})
	d.sees("short", "tail").seesNo("END").keys("llll").sees("Prose stays.", "END", "So does this.").seesNo("short").seesNo("tail")
	d.keys("hhhh").sees("short")
}

func TestVShowsTheFixAndWhatChanged(t *testing.T) {
	d := newFixture(t, findings(1)...).keys("v").sees("no fix to show").keys("1s")
	commit := d.commit("broken\n", "mended\n")[:7]
	d.agentDoes(state.Update{Thread: "T1", Progress: state.Done, Commit: commit, Body: new("Now it reads otherwise.")}).rest()
	d.sees("◆ T1", "commit "+commit).keys("v").sees("THE FIX", "+mended")
	d.keys("v").sees("WHAT CHANGED", "-About Finding 1.", "+Now it reads otherwise.").keys("v").sees("READY TO CHECK")
}

func TestVShowsAFixThatHasOnlyJustArrived(t *testing.T) {
	d := newFixture(t, findings(1)...).rest()
	d.agentDoes(state.Update{Thread: "T1", Commit: d.commit("", "mended\n")}).catchUp().keys("v").sees("THE FIX", "+mended")
}

func TestKeysDoNotWaitForABodyToBeDrawn(t *testing.T) {
	huge := finding("Huge")
	huge.Body = "**Start.**\n\n" + strings.Repeat("> - `x` *y*\n", 20000)
	d := newFixture(t, finding("First"), finding("Second"), huge)
	d.burst("G").sees("▸● T3", "**Start.**").burst("2").sees("1 of 3 staged").rest().staged("T3=Later")
}

func TestAwkwardTextShowsAtEveryWidth(t *testing.T) {
	data, err := os.ReadFile("internal/render/testdata/awkward-text.json")
	check(t, err)
	var cases []struct {
		Name, Body string
		Format     state.Format
		MustShow   []string `json:"must_show"`
	}
	check(t, json.Unmarshal(data, &cases))
	squeeze := strings.NewReplacer(" ", "", "\n", "").Replace // A line may break anywhere.
	for _, c := range cases {
		d := newFixture(t, state.Post{Title: c.Name, Body: c.Body, Format: c.Format})
		for _, width := range []int{40, 80, 200} {
			if wrong := d.resize(width, 50).unsafe(); wrong != "" {
				t.Errorf("%s: %s", c.Name, wrong)
			}
			for _, want := range c.MustShow {
				if printed := d.printed("T1", width); !strings.Contains(squeeze(printed), squeeze(want)) {
					t.Errorf("%s: want %q in:\n%s", c.Name, want, printed)
				}
			}
		}
	}
}

func TestANarrowPaneSpendsItsRoomOnTheChoices(t *testing.T) {
	newFixture(t, design()).resize(40, 20).keys("x2<enter>").sees("1 ★ Outbox table   2 ✗ Event sourcing…\n 3 Direct HTTP call\n")
	colours := state.Post{Title: "Which?", Options: []state.OptionChange{{Label: "Red"}, {Label: "Green"}, {Label: "Blue", Description: "Calm."}, {Label: "Grey"}}}
	newFixture(t, colours).resize(40, 30).sees("\n\n 1 Red\n 2 Green\n\n 3 Blue\n   Calm.\n\n 4 Grey\n")
	newFixture(t, findings(2)...).resize(40, 20).keys("1S").sees("(optional)")
}
