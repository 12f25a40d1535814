package demo

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/lists"
	"github.com/yourcall-mcp/yourcall/state/text"
)

const (
	feedFile   = "feed.go"
	feedPrompt = "Keep drafts out of the feed"
	feedSource = `package blog

// Feed returns the posts that readers' programs fetch.
func Feed(posts []Post) (feed []Post) {
	for _, p := range posts {
		feed = append(feed, p)
	}
	return feed
}
`
	feedLine   = "\t\tfeed = append(feed, p)\n"
	feedMended = "\t\tif !p.Draft {\n\t" + feedLine + "\t\t}\n"
	feedReply  = "I am a second script, in Claude Code's part. I called no tool: its hooks brought you this reply and the diff below. " +
		"Press `c` to answer a question on its line, or `1` to accept the diff, and then `s`.\n\n" +
		"The feed now leaves drafts out. Three questions:\n\n" +
		"1. Should it stop at the newest 20 posts?\n2. Whole posts, or only summaries?\n3. May I delete the old RSS endpoint?"
)

// turner is an agent that never posts. It plays Claude Code's part, by giving the hooks that client's events.
type turner struct {
	*agent
	command func(args ...string) *exec.Cmd
	turn    int
	source  string
}

// PlayTurns plays a second agent, which finishes a turn without calling any tool, and takes another whenever
// the person's words wake it, until ctx ends. Command returns a yourcall for the agent's own directory, which is made.
func PlayTurns(ctx context.Context, command func(args ...string) *exec.Cmd, say func(line string)) error {
	d := &turner{agent: &agent{say: say, dir: command().Dir}, source: feedSource}
	d.command = func(args ...string) *exec.Cmd {
		cmd := command(args...)
		// The demo may itself be run by a real client, whose variables must not speak for this one.
		cmd.Env = append(cmd.Env, "CLAUDE_CODE_SESSION_ID=demo", "CLAUDE_CODE_ENTRYPOINT=cli", "CLAUDE_PROJECT_DIR="+d.dir)
		return cmd
	}
	if err := d.makeProject(); err != nil {
		return err
	}
	client, err := dial(ctx, d.command("mcp"), "claude-code")
	if err == nil {
		defer client.Close()
		d.client = client
		err = d.takeTurns(ctx)
	}
	if ctx.Err() != nil {
		return nil
	}
	return err
}

func (d *turner) makeProject() error {
	if err := os.MkdirAll(filepath.Join(d.dir, ".git"), 0o700); err != nil {
		return err
	}
	git := exec.Command("git", "init", "--quiet", "--template=", "--initial-branch=main", d.dir)
	git.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "GIT_") })
	_ = git.Run() // Without git there is only the reply.
	return d.write()
}

func (d *turner) write() error {
	return state.WriteFile(filepath.Join(d.dir, feedFile), []byte(d.source), 0o600)
}

func (d *turner) takeTurns(ctx context.Context) error {
	if err := d.begin(feedPrompt); err != nil {
		return err
	}
	d.source = strings.Replace(d.source, feedLine, feedMended, 1)
	if err := d.finish(feedReply); err != nil {
		return err
	}
	d.say("")
	d.say("● A second agent has finished a turn in " + filepath.Base(d.dir) + ", with no tool call. Press I in the pane.")
	for {
		line, err := d.sleep(ctx)
		if line == "" {
			return err
		}
		if err := d.answer(ctx, line); err != nil {
			return err
		}
	}
}

// answer is the turn that a wake starts.
func (d *turner) answer(ctx context.Context, wake string) error {
	d.say("")
	d.say("● The second agent is woken: " + wake)
	if err := d.begin("<task-notification>\n</task-notification>\n" + wake); err != nil {
		return err
	}
	for range 2 { // The second call confirms what the first brought.
		if err := d.call(ctx, "wait_for_feedback", "", args{"timeout_seconds": 0}); err != nil {
			return err
		}
	}
	reply := "Your words woke me, each comment with the line that it is on.\n\n"
	for _, n := range lists.Where(d.heard, func(n notice) bool { return n.text != "" }) {
		words := text.Clip(text.OneLine(n.text))
		reply += fmt.Sprintf("- You wrote “%s”.\n", words)
		d.source += "\n// The user said: " + words + "\n"
	}
	d.heard = nil
	return d.finish(reply + "\nA real agent would act on that; a script only notes it in the file. `L` shows this turn's change alone, and `1` `s` accepts. `q` ends the demo.")
}

func (d *turner) begin(prompt string) error {
	d.turn++
	return d.hook("UserPromptSubmit", args{"prompt": prompt}).Run()
}

// finish edits the file, and ends the turn.
func (d *turner) finish(reply string) error {
	return cmp.Or(
		d.write(),
		d.hook("PostToolUse", args{"tool_name": "Edit", "tool_input": args{"file_path": filepath.Join(d.dir, feedFile)}}).Run(),
		d.hook("Stop", args{"last_assistant_message": reply}).Run(),
	)
}

// sleep runs the hook that waits for a send, and returns the line that it wakes the agent with, or "".
func (d *turner) sleep(ctx context.Context) (string, error) {
	const wakes = 2
	var line strings.Builder
	waiter := d.hook("Stop", args{}, "--wait")
	waiter.Stderr = &line
	if err := waiter.Start(); err != nil {
		return "", err
	}
	defer context.AfterFunc(ctx, func() { _ = waiter.Process.Kill() })()
	if err := waiter.Wait(); waiter.ProcessState.ExitCode() != wakes {
		return "", err
	}
	return strings.TrimSpace(line.String()), nil
}

// hook returns the command that takes in an event of the present turn.
func (d *turner) hook(name string, event args, flags ...string) *exec.Cmd {
	event["hook_event_name"], event["cwd"] = name, d.dir
	event["session_id"], event["prompt_id"] = "demo", fmt.Sprint(d.turn)
	input, _ := json.Marshal(event) // It has only texts.
	cmd := d.command(append([]string{"hook", "--client=claude"}, flags...)...)
	cmd.Stdin = bytes.NewReader(input)
	return cmd
}
