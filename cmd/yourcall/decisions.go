package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/lists"
	"github.com/yourcall-mcp/yourcall/state/present"
)

func (a *app) decisionsCommand() *cobra.Command {
	cmd := a.listDecisionsCommand("decisions", cobra.NoArgs)
	cmd.Short = "List, add, edit and retire the repository's standing decisions"
	cmd.Example = "  yourcall decisions list retries\n  yourcall decisions retire D3"
	cmd.AddCommand(
		a.listDecisionsCommand("list [WORDS]", cobra.ArbitraryArgs),
		a.addDecisionCommand(),
		a.editDecisionCommand(),
		&cobra.Command{
			Use: "show ID", Short: "Show a decision, with the automatic answers that it has given", Args: cobra.ExactArgs(1),
			RunE: a.onDecision(a.showDecision),
		},
		a.retireDecisionCommand(),
		a.pickDecisionCommand(),
		a.adoptDecisionsCommand(),
		&cobra.Command{
			Use: "tell ID", Short: "Send the correction to all who were given a decision's old answer", Args: cobra.ExactArgs(1),
			RunE: a.onDecision(func(project string, d state.Decision) error {
				told, err := a.store.SendCorrection(project, state.CLI, d.ID)
				if err == nil {
					say("Sent the correction to %s.", strings.Join(told, ", "))
				}
				return err
			}),
		},
	)
	return cmd
}

func (a *app) retireDecisionCommand() *cobra.Command {
	var undo bool
	cmd := &cobra.Command{
		Use: "retire ID", Short: "End a decision; it stays on record", Args: cobra.ExactArgs(1),
		RunE: a.onDecision(func(project string, d state.Decision) error {
			var action state.Action = state.Retire{Decision: d.ID}
			if undo {
				action = state.Restore{Decision: d.ID}
			}
			if _, err := a.store.Do(state.TeamSession(project), state.CLI, action); err != nil {
				return err
			}
			if undo {
				say("%s is in use again.", d.ID)
			} else {
				a.sayRetired(project, d.ID)
			}
			return nil
		}),
	}
	cmd.Flags().BoolVar(&undo, "undo", false, "put a retired or suspended one back in use, as it was")
	return cmd
}

// onDecision runs a command whose argument is a decision's id.
func (a *app) onDecision(run func(project string, d state.Decision) error) func(*cobra.Command, []string) error {
	return inSession(a.session, func(ref state.Ref, args []string) error {
		id, err := state.ParseDecisionID(args[0])
		if err != nil {
			return err
		}
		d, err := a.store.Decision(ref.Project, id)
		if err != nil {
			return err
		}
		return run(ref.Project, d)
	})
}

func (a *app) listDecisionsCommand(use string, args cobra.PositionalArgs) *cobra.Command {
	var all, asJSON bool
	cmd := &cobra.Command{
		Use: use, Short: "List the standing decisions, or those that have some of the words", Args: args,
		RunE: func(_ *cobra.Command, words []string) error {
			if all && len(words) > 0 {
				return usagef("--all lists every decision, and takes no words.")
			}
			return a.listDecisions(strings.Join(words, " "), all, asJSON)
		},
	}
	cmd.Flags().BoolVar(&all, "all", false, "list the retired and superseded ones too")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func (a *app) listDecisions(query string, all, asJSON bool) error {
	ref, err := a.session()
	if err != nil {
		return err
	}
	list, err := a.store.Decisions(ref.Project)
	if query != "" {
		list, err = a.store.SearchDecisions(ref.Project, query)
	}
	if err != nil {
		return err
	}
	list = lists.Where(list, func(d state.Decision) bool { return all || d.Standing() })
	if asJSON {
		return printJSON(lists.Map(list, func(d state.Decision) listedDecision { return listedDecision{d, d.Conflicts} }))
	}
	if len(list) == 0 && query != "" {
		say("No standing decision has those words.")
	} else if len(list) == 0 {
		say("No standing decisions in %s. `yourcall decisions add` makes one, as does S on an answer in the pane.", ref.Project)
	}
	team, given, err := a.store.AutomaticAnswers(ref.Project)
	for i, d := range list {
		if i > 0 {
			fmt.Println()
		}
		printDecision(d, team, given[d.ID], 3)
	}
	for _, dir := range a.store.Strays(ref.Project) {
		warn(fmt.Sprintf("%s is gone, and had standing decisions. If it was a worktree of this repository, `yourcall decisions adopt %[1]q` takes them in.", dir))
	}
	return err
}

func (a *app) showDecision(project string, d state.Decision) error {
	team, given, err := a.store.AutomaticAnswers(project)
	if printDecision(d, team, given[d.ID], len(given[d.ID])); len(given[d.ID]) > 0 {
		say("\nTo overrule one, answer it: yourcall reply %s/%s --text '…'", team.ID, given[d.ID][0].ID)
	}
	a.sayOutdated(project, d.ID)
	return err
}

// printDecision lists at most that many of its automatic answers.
func printDecision(d state.Decision, team state.Ref, given []*state.Thread, most int) {
	row := func(label, text string) { say("  %-4s %s", label, strings.ReplaceAll(text, "\n", "\n       ")) }
	standing := cmp.Or(present.Decision{Decision: d}.Ended(), d.Created.Local().Format("2 Jan 2006"))
	say("%s (%s)", strings.TrimSpace(string(d.ID)+" "+d.Tag()), standing)
	if d.IsRule() {
		row("rule", d.Answer)
		return
	}
	row("Q", d.Question)
	for _, wording := range d.Wordings {
		row("or", wording)
	}
	row("A", d.Answer)
	if d.Unconfirmed() {
		row("!", fmt.Sprintf("%s `yourcall decisions edit %s --answer …` gives one.", present.Suspended, d.ID))
		row("then", d.Proposed)
	}
	if rivals := d.Rivals(); rivals != "" {
		row("!", fmt.Sprintf("It conflicts with %s, and answers nothing until you pick one: yourcall decisions pick %s", rivals, d.ID))
	}
	for _, t := range given[:min(most, len(given))] {
		overruled := ""
		if t.Overruled() {
			overruled = " (overruled)"
		}
		row("auto", fmt.Sprintf("%s/%s to %s, %s%s: %s", team.ID, t.ID, strings.Join(t.Askers(), ", "), t.Created.Local().Format("2 Jan 15:04"), overruled, t.Title))
	}
	if len(given) > most {
		row("", fmt.Sprintf("and %d more: yourcall decisions show %s", len(given)-most, d.ID))
	}
}

func decisionFlags(cmd *cobra.Command, d *state.Decision) {
	flags := cmd.Flags()
	flags.StringVar(&d.Topic, "topic", "", "a few `words` to file it under")
	flags.StringVar(&d.Question, "question", "", "the `question`, as an agent would ask it")
	flags.StringVar(&d.Answer, "answer", "", "the `answer`, or - to read it from standard input")
	flags.StringArrayVar(&d.Wordings, "wording", nil, "another `way` of asking; may be repeated")
}

func (a *app) addDecisionCommand() *cobra.Command {
	var d state.Decision
	cmd := &cobra.Command{
		Use: "add", Short: "Settle a question ahead of time or, with no question, make a rule", Args: cobra.NoArgs,
		Example: "  yourcall decisions add --topic database --question 'Which database should a new service use?' --answer Postgres",
		RunE:    inSession(a.session, func(ref state.Ref, _ []string) error { return a.decide(ref.Project, d) }),
	}
	decisionFlags(cmd, &d)
	_ = cmd.MarkFlagRequired("answer") // It fails only for a flag that is not there.
	return cmd
}

func (a *app) editDecisionCommand() *cobra.Command {
	var given state.Decision
	cmd := &cobra.Command{
		Use: "edit ID", Short: "Supersede a decision with a changed one", Args: cobra.ExactArgs(1),
		Long: "Supersede a decision with a changed one, which gets a new id. What is not given stays as it is.\n" +
			"--wording replaces all the other wordings, and --wording '' leaves none. A new question drops them.",
		RunE: a.onDecision(func(project string, old state.Decision) error {
			if old.Unconfirmed() && given.Answer == "" {
				return usagef("%s is suspended. Give its new text with --answer, or keep the old one with `yourcall decisions retire %[1]s --undo`.", old.ID)
			}
			d := state.Decision{
				ID: old.ID, Topic: cmp.Or(given.Topic, old.Tag()), Question: old.Question,
				Answer: cmp.Or(given.Answer, old.Answer), Wordings: old.Wordings,
			}.Reworded(cmp.Or(given.Question, old.Question))
			if given.Wordings != nil {
				d.Wordings = given.Wordings
			}
			err := a.decide(project, d)
			if err == nil && given.Wordings == nil && len(d.Wordings) < len(old.Wordings) {
				say("The old question's other wordings are dropped: %s", strings.Join(old.Wordings, " / "))
			}
			return err
		}),
	}
	decisionFlags(cmd, &given)
	cmd.MarkFlagsOneRequired("topic", "question", "answer", "wording")
	return cmd
}

func (a *app) decide(project string, d state.Decision) (err error) {
	if d.Answer, err = textOrStdin(d.Answer); err != nil {
		return err
	}
	if d, err = a.store.Decide(project, d); err == nil {
		a.sayDecided(project, d.ID)
	}
	return err
}

// sayDecided reports new decisions, with what each has superseded.
func (a *app) sayDecided(project string, ids ...state.DecisionID) {
	all, _ := a.store.Decisions(project) // They have just been written.
	for _, d := range all {
		if !slices.Contains(ids, d.ID) {
			continue
		}
		said := fmt.Sprintf("%s stands: %s.", d.ID, strings.TrimSuffix(cmp.Or(d.Tag(), present.Brief(present.Decision{Decision: d}.Title())), "."))
		if d.IsRule() {
			said += " " + present.RuleNote
		}
		var superseded []string
		for _, old := range all {
			if old.SupersededBy == d.ID {
				superseded = append(superseded, string(old.ID))
			}
		}
		if len(superseded) > 0 {
			said += fmt.Sprintf(" It supersedes %s.", strings.Join(superseded, ", "))
		}
		if d.NeedsContext() {
			said += fmt.Sprintf(" %s `yourcall decisions edit %s --question …` rewords it.", present.NeedsContext, d.ID)
		}
		say("%s", said)
		a.sayOutdated(project, d.ID)
	}
}

func (a *app) sayRetired(project string, id state.DecisionID) {
	say("Retired %s. It answers nothing from now on. `yourcall decisions retire %[1]s --undo` brings it back.", id)
	a.sayOutdated(project, id)
}

// sayOutdated names those who still have a decision's old answer.
func (a *app) sayOutdated(project string, id state.DecisionID) {
	outdated, err := a.store.Outdated(project)
	if err != nil {
		warn(err.Error())
	} else if names := state.AskersOf(outdated[id]); len(names) > 0 {
		say("Given the old answer: %s. `yourcall decisions tell %s` sends the correction.", strings.Join(names, ", "), id)
	}
}

// sayConsequences reports what a send did besides answering.
func (a *app) sayConsequences(o *state.Outcome) {
	for _, id := range o.Sent {
		if t := o.Thread(id); t != nil && t.AskedBack() {
			say("Asked %s back. %s needs you again when a reply comes.", strings.Join(t.Askers(), ", "), id)
		}
	}
	a.sayDecided(o.Project, o.Decided...)
	for _, id := range o.Decided {
		if d, err := a.store.Decision(o.Project, id); err == nil && !d.IsRule() {
			say("%s answers: %s", id, strings.ReplaceAll(d.Answer, "\n", "\n  "))
		}
	}
	for _, id := range o.Suspended {
		a.saySuspended(o, id)
	}
	for _, id := range o.Retired {
		a.sayRetired(o.Project, id)
	}
}

// saySuspended gives the ways to go on with a decision that a send has stopped.
func (a *app) saySuspended(o *state.Outcome, id state.DecisionID) {
	d, err := a.store.Decision(o.Project, id)
	if err != nil || !d.Unconfirmed() {
		return
	}
	say("%s is suspended. %s", id, present.Suspended)
	say("  `yourcall decisions edit %s --answer …` gives its new text.", id)
	say("  `yourcall decisions retire %s --undo` keeps the old one.", id)
	for _, sent := range o.Sent {
		if t := o.Thread(sent); t != nil && t.Messages[len(t.Messages)-1].Suspends == id {
			say("  `yourcall reply %s/%s --decision TOPIC` confirms this one:\n    %s", o.ID, sent, strings.ReplaceAll(d.Proposed, "\n", "\n    "))
		}
	}
}
