package tui

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
	"github.com/yourcall-mcp/yourcall/tui/internal/mode"
)

// fixture is a pane on real files, with an agent beside it. The test decides when
// the disk catches up and when the clock moves, so that every race can be staged.
type fixture struct {
	*model
	*Options
	t       testing.TB
	agent   *state.Agent
	clock   time.Time
	pending []tea.Cmd
	// out holds what the pane asked of the terminal.
	out []tea.Msg
	// around runs each Update.
	around func(update func())
}

func newFixture(t testing.TB, changes ...state.Change) *fixture {
	t.Helper()
	t.Setenv("NO_COLOR", "")
	t.Setenv("TMUX", "")
	t.Setenv("SSH_TTY", "remote") // It keeps a copy off the clipboard of whoever runs the tests.
	root, err := filepath.EvalSymlinks(t.TempDir())
	check(t, err)
	project := filepath.Join(root, "shop-api")
	check(t, os.MkdirAll(filepath.Join(project, ".git"), 0o700))
	check(t, os.WriteFile(filepath.Join(project, ".git", "HEAD"), []byte("ref: refs/heads/main\n"), 0o600))
	store := state.NewStore(filepath.Join(root, "home"))
	ref, err := store.Find(project, "")
	check(t, err)
	d := &fixture{t: t, agent: store.NewAgent(ref), clock: time.Now(), around: func(update func()) { update() }}
	t.Cleanup(func() { d.agent.Close() })
	d.agent.Begin("claude")
	for batch := range slices.Chunk(changes, 500) {
		_, err = d.agent.Apply(ref, batch...)
		check(t, err)
	}
	return d.start(Options{Store: store, Session: ref, Theme: "dark"}).resize(80, 30)
}

// start begins a pane, whose timers are due as soon as the test lets its commands run.
func (d *fixture) start(o Options) *fixture {
	d.model = newModel(o)
	q := d.queue
	d.t.Cleanup(func() { _, _ = q.Finish() }) // An open inbox would make its file again while the home is removed.
	d.Options = d.options
	d.Now = func() time.Time { return d.clock }
	d.tick = func(_ time.Duration, due func(time.Time) tea.Msg) tea.Cmd {
		return func() tea.Msg { return due(d.clock) }
	}
	return d
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (d *fixture) feed(msg tea.Msg) {
	d.around(func() {
		if _, cmd := d.Update(msg); cmd != nil {
			d.pending = append(d.pending, cmd)
		}
	})
}

func (d *fixture) resize(width, height int) *fixture {
	d.feed(tea.WindowSizeMsg{Width: width, Height: height})
	return d.catchUp()
}

// catchUp runs the commands and the queue until nothing is left to do. The clock stands still.
func (d *fixture) catchUp() *fixture {
	for busy, rounds := true, 0; busy; rounds++ {
		if rounds > 1000 {
			d.t.Fatal("the pane never comes to rest")
		}
		cmds := d.pending
		d.pending = nil
		for _, cmd := range cmds {
			switch msg := cmd().(type) {
			case tea.BatchMsg:
				d.pending = append(d.pending, msg...)
			case mode.Result:
				d.feed(msg)
			case nil:
			default:
				d.out = append(d.out, msg)
			}
		}
		s, news := d.queue.Step()
		if news {
			d.feed(s)
		}
		if list := d.Store.Active(); d.resting.others.list == nil || !slices.Equal(list, d.resting.others.list) {
			d.feed(listed(list))
			news = true
		}
		busy = news || len(d.pending) > 0
	}
	return d
}

// rest is catchUp, and then time for the person to look.
func (d *fixture) rest() *fixture {
	d.catchUp()
	d.clock = d.clock.Add(time.Second)
	return d
}

var namedKeys = map[string]rune{
	"enter": tea.KeyEnter, "esc": tea.KeyEscape, "tab": tea.KeyTab, "space": tea.KeySpace, "backspace": tea.KeyBackspace,
	"up": tea.KeyUp, "down": tea.KeyDown, "left": tea.KeyLeft, "right": tea.KeyRight, "home": tea.KeyHome, "delete": tea.KeyDelete,
}

// keysOf reads text to type, with named keys in angle brackets: "eHello<ctrl+j>again<enter>".
func keysOf(text string) []tea.KeyPressMsg {
	var keys []tea.KeyPressMsg
	for text != "" {
		if name, rest, ok := strings.Cut(text[1:], ">"); ok && text[0] == '<' {
			var key tea.KeyPressMsg
			if mod, base, ok := strings.Cut(name, "+"); ok {
				key.Mod, name = map[string]tea.KeyMod{"ctrl": tea.ModCtrl, "alt": tea.ModAlt, "shift": tea.ModShift}[mod], base
			}
			if key.Code = namedKeys[name]; key.Code == 0 {
				key.Code = rune(name[0])
			}
			keys, text = append(keys, key), rest
			continue
		}
		r := []rune(text)[0]
		keys, text = append(keys, tea.KeyPressMsg{Code: r, Text: string(r)}), text[len(string(r)):]
	}
	return keys
}

// burst presses keys faster than the disk: nothing is written between them.
func (d *fixture) burst(text string) *fixture {
	for _, key := range keysOf(text) {
		d.feed(key)
	}
	return d
}

func (d *fixture) keys(text string) *fixture { return d.burst(text).rest() }

// agentDoes changes the files. The pane has yet to notice.
func (d *fixture) agentDoes(changes ...state.Change) *fixture {
	d.t.Helper()
	_, err := d.agent.Apply(d.Session, changes...)
	check(d.t, err)
	return d
}

// hear has the agent take and confirm all that was sent.
func (d *fixture) hear() {
	d.agent.Ack(d.agent.Collect(state.Room{Bytes: look.Far, Size: func(state.Notice) int { return 1 }}).Receipt)
}

// file writes a file of the project.
func (d *fixture) file(name, text string) *fixture {
	d.t.Helper()
	path := filepath.Join(d.Session.Project, name)
	check(d.t, os.MkdirAll(filepath.Dir(path), 0o700))
	check(d.t, os.WriteFile(path, []byte(text), 0o600))
	return d
}

func (d *fixture) screen() string {
	lines := strings.Split(ansi.Strip(d.View().Content), "\n")
	for i := range lines {
		lines[i] = strings.TrimRight(lines[i], " ")
	}
	return strings.Join(lines, "\n") + "\n"
}

func (d *fixture) sees(texts ...string) *fixture {
	d.t.Helper()
	for _, text := range texts {
		if !strings.Contains(d.screen(), text) {
			d.t.Fatalf("want %q on the screen:\n%s", text, d.screen())
		}
	}
	return d
}

func (d *fixture) seesNo(text string) *fixture {
	d.t.Helper()
	if strings.Contains(d.screen(), text) {
		d.t.Fatalf("want no %q on the screen:\n%s", text, d.screen())
	}
	return d
}

func (d *fixture) disk() *state.Snapshot {
	d.t.Helper()
	snap, err := state.NewStore(d.Store.Home()).Load(d.Session)
	check(d.t, err)
	return snap
}

// staged checks the drafts on disk, written as "T1=Fix T2=Skip+some text".
func (d *fixture) staged(want string) *fixture {
	d.t.Helper()
	var got []string
	snap := d.disk()
	for _, t := range snap.Threads {
		if draft := snap.Drafts.Of(t.ID); draft.Staged() {
			got = append(got, fmt.Sprintf("%s=%s", t.ID, look.Join("+", strings.Join(draft.Choices, ","), string(draft.Status), draft.Text)))
		}
	}
	equal(d.t, strings.Join(got, " "), want)
	return d
}

// told checks the feedback on disk, written as "T1 replied Fix some text; …".
func (d *fixture) told(want string) *fixture {
	d.t.Helper()
	var got []string
	for _, f := range d.disk().Feedback {
		got = append(got, look.Join(" ", string(f.Thread), string(f.Verb), f.Label, f.Anchor, f.Text))
	}
	equal(d.t, strings.Join(got, "; "), want)
	return d
}

func equal[T comparable](t testing.TB, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("got  %#v\nwant %#v", got, want)
	}
}

func findings(n int) []state.Change {
	changes := make([]state.Change, n)
	for i := range changes {
		changes[i] = finding(fmt.Sprint("Finding ", i+1))
	}
	return changes
}

func finding(title string) state.Post {
	return state.Post{Title: title, Body: "About " + title + ".", QuickReplies: []string{"Fix", "Later", "Skip"}}
}

func design() state.Post {
	return state.Post{
		Title: "How should orders reach billing?", Tags: []string{"design"},
		Body: "Billing must see each order once, even if it is down.",
		Options: []state.OptionChange{
			{Label: "Outbox table", Pros: []string{"one transaction"}, Cons: []string{"needs a relay process"}, Status: state.Recommended},
			{Label: "Event sourcing approach", Description: "The log is the truth.", Pros: []string{"full history"}},
			{Label: "Direct HTTP call", Pros: []string{"simplest"}, Cons: []string{"loses orders when billing is down"}},
		},
	}
}

func review30(t testing.TB) []state.Change {
	data, err := os.ReadFile("../cmd/harness/testdata/review-30.json")
	check(t, err)
	var call struct{ Threads []state.Post }
	check(t, json.Unmarshal(data, &call))
	var changes []state.Change
	for _, p := range call.Threads {
		p.QuickReplies = []string{"Fix", "Later", "Skip"}
		changes = append(changes, p)
	}
	return changes
}
