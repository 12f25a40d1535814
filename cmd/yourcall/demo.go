package main

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/yourcall-mcp/yourcall/mcp/demo"
	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/home"
	"github.com/yourcall-mcp/yourcall/state/repo"
)

func (a *app) demoCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "demo",
		Short:   "Try the whole loop with scripted agents",
		Example: "  yourcall demo",
		Long: "A scripted agent posts a small review over real MCP, and reacts to your answers. A second one finishes a turn\n" +
			"without calling any tool: press I to see it. They need no agent installed, and work in a throw-away home.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.demo(cmd.Context()) },
	}
}

// demo plays the agent here. In a multiplexer the server opens a pane beside it,
// as for a real one. Elsewhere the view takes this terminal, and the agent's
// side is printed afterwards.
func (a *app) demo(ctx context.Context) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	root, err := os.MkdirTemp("", "yourcall-demo")
	if err != nil {
		return err
	}
	defer os.RemoveAll(root)
	demoHome := filepath.Join(root, "home")
	project := filepath.Join(root, "demo-shop")
	if err := os.MkdirAll(filepath.Join(project, ".git"), 0o700); err != nil { // Marks the project's root.
		return err
	}
	if project, err = repo.Project(project); err != nil {
		return err
	}
	// This agent reads no keys, so the keyboard stays in the pane, where q ends the demo.
	const settings = "pane_focus = true\nfocus_back = false\n"
	if err := state.WriteFile(home.Dir(demoHome).Config(), []byte(settings), 0o600); err != nil {
		return err
	}
	commandIn := func(dir string) func(...string) *exec.Cmd {
		return func(args ...string) *exec.Cmd {
			cmd := exec.Command(self, append(args, "--home="+demoHome, "--dir="+dir, "--session=default", "--theme="+a.Theme)...)
			cmd.Dir, cmd.Env = dir, append(os.Environ(), "YOURCALL_PANE="+a.Pane, "YOURCALL_WEB=off", "YOURCALL_PORT=0", "YOURCALL_BUILTIN=")
			return cmd
		}
	}
	projects := []string{project, filepath.Join(filepath.Dir(project), "demo-blog")}
	command := commandIn(project)

	ctx, stop := context.WithCancel(ctx)
	defer stop()
	lines, ended, posted := make(chan string, 4096), make(chan error, 1), make(chan struct{})
	report := func(line string) {
		select {
		case lines <- line:
		default: // Nobody reads that many.
		}
	}
	go func() {
		defer close(lines)
		ended <- playDemo(ctx, command("mcp"), commandIn(projects[1]), posted, report)
	}()

	// The first result's last line comes once the server has opened a pane, or found that it cannot.
	first := []string{"This is a scripted agent, not a model.", "It talks real MCP to the real server, in a throw-away home."}
	for line := range lines {
		if first = append(first, line); strings.Contains(line, "Unanswered:") || strings.Contains(line, "Error:") {
			break
		}
	}
	close(posted)
	store := state.NewStore(demoHome)
	if len(store.Viewers(project)) > 0 {
		go stopWithViews(ctx, store, projects, stop)
	} else {
		first = slices.DeleteFunc(first, func(line string) bool { return strings.Contains(line, "No view is open") })
		view := command()
		view.Stdin, view.Stdout, view.Stderr = os.Stdin, os.Stdout, os.Stderr
		// When the terminal closes, only this process may be told.
		defer context.AfterFunc(ctx, func() { endDemoViews(store, projects) })()
		if ctx.Err() == nil && len(ended) == 0 && view.Run() != nil {
			err = errors.New("The demo's view did not run. It needs a terminal.")
		}
		stop()
	}
	for _, line := range first {
		say("%s", line)
	}
	for line := range lines {
		say("%s", line)
	}
	endDemoViews(store, projects)
	_ = command("web", "--stop").Run() // The pane's o may have started a mirror.
	return errors.Join(err, <-ended)
}

// playDemo plays both agents until ctx or the first one ends. The second waits for the first one's post, whose result is read first.
func playDemo(ctx context.Context, server *exec.Cmd, second func(...string) *exec.Cmd, posted <-chan struct{}, say func(string)) error {
	ctx, stop := context.WithCancel(ctx)
	ended := make(chan error, 1)
	go func() {
		select {
		case <-posted:
			ended <- demo.PlayTurns(ctx, second, say)
		case <-ctx.Done():
			ended <- nil
		}
	}()
	err := demo.Play(ctx, server, say)
	stop()
	return errors.Join(err, <-ended)
}

// stopWithViews ends the demo when the person quits its pane.
func stopWithViews(ctx context.Context, store *state.Store, projects []string, stop func()) {
	// A pane that goes from one project to the other is in neither for a moment, so one look does not decide.
	for missed := 0; ctx.Err() == nil && missed < 2; time.Sleep(100 * time.Millisecond) {
		missed++
		if len(terminalViews(store, projects)) > 0 {
			missed = 0
		}
	}
	stop()
}

// endDemoViews closes the demo's pane before its home goes.
func endDemoViews(store *state.Store, projects []string) {
	for _, v := range terminalViews(store, projects) {
		if p, err := os.FindProcess(v.PID); err == nil {
			_ = p.Signal(os.Interrupt) // It may have just ended by itself.
		}
	}
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Second)
	stopWithViews(ctx, store, projects, cancel)
}

func terminalViews(store *state.Store, projects []string) (views []state.Viewer) {
	for _, project := range projects {
		for _, v := range store.Viewers(project) {
			// An inbox is a view of each.
			if v.View == state.Terminal && !slices.ContainsFunc(views, func(have state.Viewer) bool { return have.PID == v.PID }) {
				views = append(views, v)
			}
		}
	}
	return views
}
