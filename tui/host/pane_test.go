package host

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// standIn is a multiplexer's command that answers from a script, and returns the calls so far.
func standIn(t *testing.T, name, script string) (calls func() string) {
	dir := t.TempDir()
	log := filepath.Join(dir, "log")
	if err := os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\necho \"$*\" >>'"+log+"'\n"+script), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir)
	return func() string { data, _ := os.ReadFile(log); return string(data) }
}

// stripped is a server whose client has the variables and passed none on.
func stripped(variables ...string) family {
	return family{{args: []string{"yourcall", "mcp"}}, {args: []string{"codex"}, env: variables}}
}

func TestWezTermSplitsTheAgentsPaneAndGivesTheFocusBack(t *testing.T) {
	calls := standIn(t, "wezterm", `[ "$WEZTERM_UNIX_SOCKET" = /stand-in ] || exit 1
case "$*" in
*list-clients*) echo '[{"focused_pane_id":9}]' ;;
*" list "*) echo '[{"pane_id":4,"tab_id":1,"size":{"cols":200}},{"pane_id":5,"tab_id":1,"is_active":true},{"pane_id":9,"tab_id":2,"is_active":true}]' ;;
esac`)
	at := func(id string) pane {
		p, _ := locate(stripped("WEZTERM_PANE="+id, "WEZTERM_UNIX_SOCKET=/stand-in"))
		return p
	}
	if err := at("4").split(Split{Command: []string{"yourcall", "--dir=/a b"}}, []string{"EDITOR=hx"}); err != nil {
		t.Fatal(err)
	}
	want := "cli split-pane --pane-id 4 --right --cells 80 -- /usr/bin/env EDITOR=hx yourcall --dir=/a b\ncli activate-pane --pane-id 4\ncli activate-pane --pane-id 9\n"
	if !strings.HasSuffix(calls(), want) {
		t.Fatalf("called:\n%s", calls())
	}
	if at("4").takeFocus(at("9")) || !at("4").takeFocus(at("5")) {
		t.Fatal("the focus must move within a tab, and only there")
	}
}

// newerZellij has those flags for run and those actions, and its person is in terminal_1.
func newerZellij(t *testing.T, flags, actions string) (agent pane, calls func() string) {
	calls = standIn(t, "zellij", `case "$*" in
"run --help") echo "`+flags+`" ;;
"action --help") echo "`+actions+`" ;;
"action list-clients") printf 'CLIENT_ID ZELLIJ_PANE_ID\n1 terminal_1\n' ;;
run*) echo terminal_7 ;;
esac`)
	agent, _ = locate(stripped("ZELLIJ_SESSION_NAME=work", "ZELLIJ_PANE_ID=3"))
	return agent, calls
}

func TestANewerZellijOpensThePaneBesideTheAgent(t *testing.T) {
	const near, both, byID = "--near-current-pane", "--near-current-pane --no-focus", "focus-pane-id"
	for _, c := range []struct {
		flags, actions string
		focus          bool
		want           string
	}{
		{near, "", false, "--near-current-pane -- yourcall x\n"},
		{near, "", true, "--direction down -- yourcall x\n"},
		{near, byID, true, "--near-current-pane -- yourcall x\naction focus-pane-id terminal_7\n"},
		{both, byID, false, "--direction down --no-focus -- yourcall x\n"},
		{both, byID, true, "--direction down --no-focus -- yourcall x\naction focus-pane-id terminal_7\n"},
	} {
		p, calls := newerZellij(t, c.flags, c.actions)
		err := p.split(Split{Command: []string{"yourcall", "x"}, Side: "below", Focus: c.focus}, nil)
		if err != nil || !strings.HasSuffix(calls(), "--name yourcall "+c.want) {
			t.Errorf("%+v: %v, after the calls:\n%s", c, err, calls())
		}
	}
}

func TestANewerZellijShowsAnAgentInAnyTab(t *testing.T) {
	p, calls := newerZellij(t, "", "focus-pane-id")
	if err := p.show(); err != nil || !strings.HasSuffix(calls(), "action focus-pane-id terminal_3\n") {
		t.Fatalf("%v, after the calls:\n%s", err, calls())
	}
}

func TestKittyIsToldWhichWindowToSplitIfItCanBe(t *testing.T) {
	for help, want := range map[string]string{"--location --next-to": " --next-to id:4", "--location": ""} {
		calls := standIn(t, "kitty", `[ "$5" != --help ] || echo "`+help+`"`)
		p, _ := locate(stripped("KITTY_WINDOW_ID=4", "KITTY_LISTEN_ON=unix:/stand-in"))
		err := p.split(Split{Command: []string{"yourcall", "x"}}, nil)
		if err != nil || !strings.HasSuffix(calls(), "--location vsplit"+want+" --keep-focus -- yourcall x\n") {
			t.Errorf("%v, after the calls:\n%s", err, calls())
		}
	}
}

func TestTmuxIsGivenEverySizeInCells(t *testing.T) {
	for _, c := range []struct{ room, side, size, want string }{
		{"70 50", "", "", "-l 30 -v"},
		{"200 50", "", "", "-l 80 -h"},
		{"200 50", "left", "25%", "-l 50 -hb"},
		{"200 50", "above", "1%", "-l 1 -vb"},
		{"200 50", "below", "12", "-l 12 -v"},
	} {
		calls := standIn(t, "tmux", `[ "$3" != list-panes ] || echo "%1 @1 99 `+c.room+` 1"`)
		p, _ := locate(stripped("TMUX=/stand-in,1,0", "TMUX_PANE=%1"))
		err := p.split(Split{Command: []string{"yourcall", "x"}, Side: c.side, Size: c.size}, nil)
		if err != nil || !strings.HasSuffix(calls(), c.want+" -d -- yourcall x\n") {
			t.Errorf("%+v: %v, after the calls:\n%s", c, err, calls())
		}
	}
}

func TestKittyWithoutASocketSaysWhatToSet(t *testing.T) {
	calls := standIn(t, "kitty", "")
	p, _ := locate(stripped("KITTY_WINDOW_ID=1"))
	if err := p.split(Split{Command: []string{"yourcall", "x"}}, nil); !errors.Is(err, errKittyDeaf) || calls() != "" {
		t.Fatalf("got %v, after the calls %q", err, calls())
	}
}

func TestTheNearestMultiplexerWins(t *testing.T) {
	both := stripped("KITTY_WINDOW_ID=1", "ZELLIJ_SESSION_NAME=work")
	kitty, zellij := process{args: []string{"/usr/bin/kitty"}}, process{args: []string{"zellij", "--server"}}
	for want, f := range map[string]family{
		"kitty":  slices.Concat(both, family{kitty, zellij}),
		"Zellij": slices.Concat(both, family{zellij, kitty}),
		"":       stripped("KITTY_WINDOW_ID=1", "TERM_PROGRAM=vscode"),
	} {
		if _, got := locate(f); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestLaunchersEndAtTheFirstRealProgram(t *testing.T) {
	for chain, want := range map[string]int{
		"yourcall|claude|-zsh":                      1,
		"yourcall|/bin/sh -c x|bash wrap.sh|claude": 3,
		"yourcall|bash --rcfile rc -i|tmux":         1,
	} {
		var f family
		for command := range strings.SplitSeq(chain, "|") {
			f = append(f, process{args: strings.Fields(command)})
		}
		if got := len(f.launchers()); got != want {
			t.Errorf("%s: %d launchers, want %d", chain, got, want)
		}
	}
}

func TestOnlyPlainWordsAreTyped(t *testing.T) {
	for _, line := range []string{"a\n", "a\r", "$(a)", "a;", "'a'", "\x1b[201~", "a\tb"} {
		if err := Type(0, line); !errors.Is(err, errNotPlain) {
			t.Errorf("%q: %v", line, err)
		}
	}
}

func TestAClientDoesNotReadKeysWhileItsEditorIsOpen(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("skipped: only Linux names a process after the link that started it")
	}
	editor := filepath.Join(t.TempDir(), "vim.basic")
	if err := os.Symlink("/bin/sh", editor); err != nil {
		t.Fatal(err)
	}
	for program, want := range map[string]bool{"/bin/sh": true, editor: false} {
		cmd := exec.Command(program, "-c", "read line")
		cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
		in, _ := cmd.StdinPipe()
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		group := cmd.Process.Pid
		// A new process has its parent's name for a moment.
		for deadline := time.Now().Add(10 * time.Second); !slices.Contains(programsIn(group), filepath.Base(program)) && time.Now().Before(deadline); {
			time.Sleep(time.Millisecond)
		}
		client := process{args: []string{"codex"}, terminal: 7, group: group}
		if got := (family{{}, client}).readsKeysOf(process{terminal: 7, foreground: group}); got != want {
			t.Errorf("with %s in the group: %v", program, got)
		}
		if (family{{}, client}).readsKeysOf(process{terminal: 8, foreground: group}) {
			t.Error("a client in another terminal, such as an editor's, reads no keys of this one")
		}
		in.Close()
		_ = cmd.Wait()
	}
}

func TestNothingAboveADaemonSaysWhereAnAgentIs(t *testing.T) {
	variables := []string{"ZELLIJ_SESSION_NAME=work"}
	server, zellij := process{args: []string{"yourcall", "mcp"}, env: variables}, process{args: []string{"zellij"}, env: variables}
	codex := func(args string) process { return process{args: strings.Fields("/opt/codex " + args), env: variables} }
	for _, c := range []struct {
		family family
		want   string
	}{
		{family{server, codex("app-server --listen unix:// --managed-daemon"), codex(""), zellij}, ""},
		{family{server, codex("app-server --listen=ws://127.0.0.1:1")}, ""},
		{family{server, zellij, codex("app-server --listen unix://")}, "Zellij"},
		{family{server, codex("app-server --listen stdio://"), zellij}, "Zellij"},
		{family{server, codex("--no-daemon"), zellij}, "Zellij"},
	} {
		if _, got := locate(c.family); got != c.want {
			t.Errorf("under %v: %q, want %q", c.family[1].args, got, c.want)
		}
	}
}
