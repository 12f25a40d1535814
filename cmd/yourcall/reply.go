package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/present"
)

type replyFlags struct {
	choose, images            []string
	text, ask, decision       string
	resolve, deferIt, reopen  bool
	draft, seen, discardFirst bool
	keepDecision              bool
}

func (a *app) replyCommand() *cobra.Command {
	var f replyFlags
	cmd := &cobra.Command{
		Use:   "reply ID",
		Short: "Answer a thread and send it",
		Long:  "Answer a thread and send it, together with whatever is already staged on it.\nAn ID such as T1#data-model makes the text a comment on that heading, or on a diagram's node or edge (T1#CART-to-PAY).",
		Example: "  yourcall reply T4 --choose Fix --text 'Build it concurrently.'\n" +
			"  yourcall reply T1 --choose 1 --draft",
		Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error { return a.reply(args[0], f) },
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&f.choose, "choose", nil, "a choice's `number` or label; repeat it where several are allowed")
	flags.StringVar(&f.text, "text", "", "your `words`, or - to read them from standard input")
	flags.StringVar(&f.ask, "ask", "", "ask a teammate back with these `words`, in place of answering; - reads standard input")
	flags.StringArrayVar(&f.images, "image", nil, "attach an image's `file` or URL")
	flags.BoolVar(&f.resolve, "resolve", false, "resolve the thread")
	flags.BoolVar(&f.deferIt, "defer", false, "defer the thread")
	flags.BoolVar(&f.reopen, "reopen", false, "reopen the thread; this withdraws a selection")
	flags.StringVar(&f.decision, "decision", "", "make the answer a standing decision, under this `topic`. With a choice or words, it says just those")
	flags.BoolVar(&f.keepDecision, "keep-decision", false, "leave the answer's standing decision as it is, where this would suspend or retire it")
	flags.BoolVar(&f.draft, "draft", false, "only stage the answer")
	flags.BoolVar(&f.seen, "seen", false, "answer although the thread has changed since you staged an answer, or were shown a round")
	flags.BoolVar(&f.discardFirst, "replace", false, "throw away what is staged on the thread first")
	cmd.MarkFlagsMutuallyExclusive("resolve", "defer", "reopen")
	for _, answer := range []string{"text", "choose", "resolve", "defer", "reopen", "decision"} {
		cmd.MarkFlagsMutuallyExclusive("ask", answer)
	}
	return cmd
}

func (a *app) reply(arg string, f replyFlags) error {
	at, snapshot, t, err := a.thread(arg)
	if err != nil {
		return err
	}
	if at.Option != "" {
		return usagef("%s is an option. To choose it, run `yourcall reply %s --choose %[1]s`.", at.Option, at.Thread)
	}
	ref, id, anchor := at.Session, at.Thread, at.Anchor
	if anchor != "" {
		if anchor, err = a.store.Texts.AnchorKey(ref.Project, t, snapshot.Drafts.Of(id), anchor); err != nil {
			return err
		}
	}
	if len(f.choose) > 0 && !f.seen && snapshot.Unshown(t) {
		return fmt.Errorf("Not chosen: you were shown round %d of %s, and it is at round %d now. Read `yourcall show %[4]s` first, or add --seen.",
			snapshot.Drafts.Shown(id), id, t.LastRound(), strings.SplitN(arg, "#", 2)[0])
	}
	actions, err := a.replyActions(t, anchor, f)
	if err != nil {
		return err
	}
	staged := snapshot.Drafts.Of(id)
	stand := state.Stand{Thread: id, Topic: f.decision}
	if len(actions) == 0 && !staged.Staged() {
		if f.decision != "" && !f.draft && t.HasAnswer() {
			outcome, err := a.store.Do(ref, state.CLI, stand, state.Send{Threads: []state.ThreadID{id}})
			if err == nil {
				a.sayConsequences(outcome)
			}
			return err
		}
		return usagef("There is nothing to answer %s with. Give --choose, --text, --image, --resolve or --defer.", id)
	}
	// A fresh choice replaces a held one. Anything else that is held would ride along with it.
	ridesAlong := staged.Flagged(t) && !f.discardFirst && (staged.Text != "" || len(staged.Comments)+len(staged.Images) > 0)
	if ridesAlong && len(f.choose) > 0 && !f.seen {
		return errors.New(heldAdvice(snapshot, []state.ThreadID{id}))
	}
	if staged.Staged() && f.seen {
		actions = append(actions, state.Look{Thread: id, Seen: t.Rev})
	}
	if f.seen {
		actions = append(actions, state.Shown{Thread: id, Round: t.LastRound()})
	}
	if lost := staged.Lost(t); f.seen && !f.discardFirst && len(f.choose) == 0 && len(lost) > 0 {
		return fmt.Errorf("Not sent: %s no longer offers '%s'. Give another --choose, or start over with --replace.", id, strings.Join(lost, ", "))
	}
	actions = append(actions, f.teamActions(t)...)
	if f.decision != "" {
		actions = append(actions, stand)
	}
	if would, err := a.store.Preview(snapshot, state.CLI, actions...); err == nil { // Otherwise doing it names the cause.
		a.sayUnchecked(would.Snapshot, t)
		if stays := present.ImagesStay(t, a.store.Consequence(would.Snapshot, t)); stays != "" {
			warn(stays)
		}
	}
	if !f.draft {
		actions = append(actions, state.Send{Threads: []state.ThreadID{id}})
	}
	outcome, err := a.store.Do(ref, state.CLI, actions...)
	switch {
	case err != nil:
		return err
	case len(outcome.Held) > 0:
		return errors.New(heldAdvice(outcome.Snapshot, outcome.Held))
	case f.draft:
		say("Staged %s. `yourcall send` sends all that is staged.", id)
	default:
		if len(outcome.Settled) == 0 {
			say("Sent %s.", id)
		}
		a.sayConsequences(outcome)
		saySettled(outcome)
	}
	return nil
}

// teamActions say what the words are meant as. Those of --text are an answer, even with a question mark.
func (f replyFlags) teamActions(t *state.Thread) []state.Action {
	var actions []state.Action
	if f.ask != "" || f.text != "" && len(t.Questions) > 0 {
		actions = append(actions, state.AskBack{Thread: t.ID, Off: f.ask == ""})
	}
	if f.keepDecision {
		actions = append(actions, state.KeepDecision{Thread: t.ID})
	}
	return actions
}

func (a *app) replyActions(t *state.Thread, anchor string, f replyFlags) ([]state.Action, error) {
	var actions []state.Action
	if f.discardFirst {
		actions = append(actions, state.Discard{Thread: t.ID})
	}
	if len(f.choose) > 0 {
		choose, choices := state.Choose{Thread: t.ID, Seen: t.Rev}, t.Choices()
		for _, ref := range f.choose {
			// A number means what its key does in the pane, even if another choice has it as its label.
			if n, err := strconv.Atoi(ref); err == nil && n >= 1 && n <= len(choices) {
				ref = choices[n-1].Value
			}
			choose.Choices = append(choose.Choices, ref)
		}
		actions = append(actions, choose)
	}
	text, err := textOrStdin(cmp.Or(f.ask, f.text))
	if err != nil {
		return nil, err
	}
	if strings.TrimSpace(text) != "" {
		actions = append(actions, state.Write{Thread: t.ID, Anchor: anchor, Text: text})
	}
	for _, source := range f.images {
		image, err := a.image(source)
		if err != nil {
			return nil, err
		}
		actions = append(actions, state.Attach{Thread: t.ID, Image: image})
	}
	for status, given := range map[state.Status]bool{state.Resolved: f.resolve, state.Deferred: f.deferIt, state.Open: f.reopen} {
		if given {
			actions = append(actions, state.Mark{Thread: t.ID, Status: status})
		}
	}
	return actions, nil
}

// image stores the file at source, or passes on a URL without fetching it.
func (a *app) image(source string) (state.Image, error) {
	if strings.Contains(source, "://") {
		return state.Image{URL: source}, nil
	}
	file, err := os.Open(source)
	var data []byte
	if err == nil {
		defer file.Close()
		data, err = io.ReadAll(io.LimitReader(file, state.MaxImage+1))
	}
	if err != nil {
		return state.Image{}, fmt.Errorf("The image cannot be read: %w.", err)
	}
	image, err := a.store.AddImage(data)
	if err != nil {
		err = fmt.Errorf("%s: %w", source, err)
	}
	return image, err
}
