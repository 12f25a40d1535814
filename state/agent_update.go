package state

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/text"
)

// Update changes a thread. What is nil or empty stays as it is; an empty list
// that is not nil clears. Enumerations are read in any letter case.
type Update struct {
	Thread ThreadID
	// Message puts the thread back in front of the person, unless Status or Progress is set too.
	Message  string
	Status   Status
	Progress Progress
	// ClearProgress takes back the last report, so a thread that was done is owed again.
	ClearProgress bool
	// Commit is the fix, whose diff views show. Without one, work that is done shows as a [Fix],
	// which also has the uncommitted changes of Paths. ClearCommit takes back either.
	Commit      string
	Paths       []string
	ClearCommit bool
	// Walkthrough is the agent's way through a review. It counts as a Message does.
	Walkthrough []GivenStep

	Title, Body, Location *string
	Format                Format
	Tags, QuickReplies    []string
	Options               []OptionChange
	// Comments answer the person's comments on lines. They count as a Message does, unless they answer a question that came by itself.
	Comments []CommentReply

	// asides are those answers, once they have been taken out of Comments.
	asides []CommentReply
	// uncommitted is set if Commit said that there is none.
	uncommitted bool
	read        fromDisk
}

// CommentReply is the agent's answer to one comment.
type CommentReply struct {
	ID    CommentID
	Reply string
}

// handsBack reports whether the update says that the agent has had its turn, as one that only reports work does not.
func (u Update) handsBack() bool {
	if u.Progress != "" {
		return u.Progress == Done
	}
	return u.Status != Deferred && (!blank(u.Message+u.Commit+string(u.Status)) || len(u.Comments)+len(u.Walkthrough)+len(u.Paths) > 0 || u.uncommitted)
}

// concludes reports whether an update that hands back says that the work is over, and asks the person nothing.
func (u Update) concludes() bool {
	onlyCommit := blank(u.Message) && len(u.Comments)+len(u.Walkthrough) == 0 && u.Status == ""
	return u.handsBack() && (u.Status == Resolved || u.Progress == Done || onlyCommit)
}

// keepApproved has an update leave a review at the round that was approved, and name what is no longer as it was there.
func (u *Update) keepApproved(t *Thread) {
	u.read.subject = nil
	t.Review.Differs = atMost(u.read.differs, "and %s")
	if len(u.read.differs) > 0 {
		u.read.warnings = append(slices.Clip(u.read.warnings), fmt.Sprintf("The user approved round %d, and these files have changed since: %s. "+
			"The thread says so. A message shows them as a new round.", t.LastRound(), fewFiles(u.read.differs, mostDiffering)))
	} else if err := u.read.incomparable; err != nil {
		u.read.warnings = append(slices.Clip(u.read.warnings), fmt.Sprintf("Its files cannot be compared with those that were approved. %v", err))
	}
}

// reply stores the answers to comments, and reports whether any is new.
func (t *Thread) reply(replies []CommentReply) (bool, error) {
	news := false
	for _, r := range replies {
		var in input
		answer := TrimText(in.text("The reply", r.Reply))
		sent, err := t.sentComment(r.ID)
		if answer == "" {
			in.fail(invalid("The reply to %s is empty. Say what you did about it, or why not.", sent.ID))
		}
		if err = cmp.Or(err, in.err); err != nil {
			return false, err
		}
		// The person may have read an earlier reply, so a further one is added to it.
		if said := "\n\n" + sent.Reply + "\n\n"; strings.Contains(said, "\n\n"+answer+"\n\n") {
			continue
		}
		if answer = in.text("The reply", strings.TrimPrefix(sent.Reply+"\n\n"+answer, "\n\n")); in.err != nil {
			return false, in.err
		}
		news = true
		aside := t.isAside(sent)
		t.editComments(func(_ Message, c *Comment) {
			if *c == sent {
				c.Reply, c.Returned = answer, c.Returned || aside
			}
		})
	}
	return news, nil
}

// OptionChange adds an option, or changes the one that ID names (by id, number
// or label). What is empty stays as it is.
type OptionChange struct {
	ID                 string
	Label, Description string
	Pros, Cons         []string
	Body               string
	Format             Format
	Node               string
	// Status may be Selected to record a choice made in the agent's chat. That needs a Reason.
	Status OptionStatus
	Reason string
}

func (u Update) apply(c *changing) error {
	old, err := c.thread(u.Thread)
	if err != nil {
		return err
	}
	if len(old.Questions) > 0 {
		return refused("%s is a teammate's question, which only the user answers.", old.ID)
	}
	if old.unwritten() {
		return refused("%s shows an agent's turns, and the user has written nothing there. Use the ids that your posts returned.", old.ID)
	}
	if old.OfTurns() && (u.Title != nil || u.Body != nil || u.Location != nil || u.QuickReplies != nil || len(u.Options) > 0 || u.Format != "") {
		return refused("%s shows your own turns, and takes only a message, replies to comments, progress or a status. Post a new thread to ask something.", old.ID)
	}
	var in input
	message, commit := TrimText(in.text("The message", u.Message)), in.line("The commit", u.Commit)
	if strings.HasPrefix(commit, "-") || strings.Contains(commit, " ") {
		in.fail(invalid("%q is not a commit. Give its hash.", clip(commit)))
	}
	if in.err != nil {
		return in.err
	}
	// Only a record that was printed twice to this agent is settled by its update.
	printedTwice := func(f Feedback) bool {
		return f.Thread == old.ID && f.To == c.agent.id && f.Prints >= maxPrints && f.due()
	}
	c.editFeedback(printedTwice, func(f *Feedback) { f.Settled = true })
	samePictures := u.read.pictures.repeatsMessage(old)
	if c.answeredUnseen(old, message) && samePictures {
		message = ""
	}
	return c.revise(old, &u.read, func(t *Thread) (bool, error) {
		keepsRound := u.concludes() && old.approved()
		if keepsRound {
			u.keepApproved(t)
		} else if err := u.read.unreadable; err != nil {
			u.read.warnings = append(slices.Clip(u.read.warnings), fmt.Sprintf("It still shows round %d. %v", t.LastRound(), err))
		}
		if err := u.rewrite(t); err != nil {
			return false, err
		}
		if _, err := t.reply(u.asides); err != nil {
			return false, err
		}
		replied, err := t.reply(u.Comments)
		if err != nil {
			return false, err
		}
		newRound := c.take(t, u.read, old.Rev)
		walked, err := c.walk(t, u.Walkthrough, &u.read)
		if err != nil {
			return false, err
		}
		if message != "" && (!t.justSaid(message) || !samePictures) {
			t.Messages = append(t.Messages, Message{By: AgentSide, At: c.now, Text: message})
		}
		c.takePictures(t, old, &u.read)
		speaks := message != "" || replied || walked && len(u.Walkthrough) > 0 || newRound && commit == ""
		if u.Progress == "" && (speaks && u.Status == "" || u.Status == Open && (speaks || t.Status != Open)) {
			t.ask()
		}
		if u.ClearProgress {
			t.Progress = ""
		}
		t.Status, t.Progress = cmp.Or(u.Status, t.Status), cmp.Or(u.Progress, t.Progress)
		c.takeFix(t, u, commit)
		// What became of the comments cannot be seen in a round that the files have left behind.
		return u.handsBack() && (!keepsRound || len(t.Review.Differs) == 0), nil
	})
}

func (t *Thread) justSaid(text string) bool {
	n := len(t.Messages)
	return n > 0 && t.Messages[n-1].By == AgentSide && t.Messages[n-1].Text == text
}

// answeredUnseen reports whether text is the agent's last message on t, and has an
// answer that no result has carried yet. Saying it again is then a retry, which
// must not put an answered question back in front of the person.
func (s *Session) answeredUnseen(t *Thread, text string) bool {
	for i, m := range slices.Backward(t.Messages) {
		if m.By == AgentSide {
			return m.Text == text && i < len(t.Messages)-1
		}
		if s.Delivery(m.Feedback) != Saved {
			return false
		}
	}
	return false
}

// revise lets change edit a copy of old, and keeps the copy if it differs.
// Either way the agent takes the thread over if its asker is gone.
func (c *changing) revise(old *Thread, read *fromDisk, change func(*Thread) (handsBack bool, err error)) error {
	t := old.clone()
	handsBack, err := change(t)
	if err != nil {
		return err
	}
	if handsBack && t.LastComment > 0 {
		c.returnComments(t, old)
	}
	result := Result{Thread: t.ID, Effect: Unchanged, handedBack: handsBack}
	result.Warnings = slices.Concat(read.warnings, droppedFromMockups(old, t))
	if t.LastRound() > old.LastRound() {
		result.Round = t.LastRound()
		result.Warnings = append(result.Warnings, c.roundWarnings(t)...)
	}
	reworded := t.Rev != old.Rev
	if !reworded && t.tellsMore(old) {
		t.Rev++
	}
	if reworded || t.Rev != old.Rev && t.Status != Resolved { // Closing many threads should stay cheap.
		c.keepRevision(old)
	}
	result.Asks = !t.OfTurns() && (reworded || len(t.Messages) > len(old.Messages) || !old.Unanswered())
	if !reflect.DeepEqual(t, old) {
		result.Effect, t.Updated = Updated, c.now
		for _, o := range t.Options[len(old.Options):] {
			result.Added = append(result.Added, o.ID)
		}
		c.grows = c.grows || reworded || t.weight() > old.weight()
		*c.touchThread(old) = *t
	}
	c.agent.takeOver(c.tx, t)
	c.results = append(c.results, result)
	return nil
}

// rewrite applies the update's content to t, and counts a revision if that
// changes what is asked.
func (u Update) rewrite(t *Thread) error {
	old := t.clone()
	var in input
	if u.Title != nil {
		t.Title = cmp.Or(in.line("The title", *u.Title), t.Title)
	}
	if u.Body != nil {
		t.Body = in.text("The body", *u.Body)
	}
	if u.Location != nil {
		t.Location = in.line("The location", *u.Location)
	}
	if t.Location != old.Location {
		t.PostedLines = nil
	}
	if u.Tags != nil {
		t.Tags = in.lines("tags", u.Tags)
	}
	if u.QuickReplies != nil {
		t.QuickReplies = in.lines("quick replies", u.QuickReplies)
	}
	if t.Body != old.Body {
		t.Format = in.formatFor(t.Body, u.Format, t.Format)
	} else {
		t.Format = in.format(u.Format, t.Format)
	}
	if in.err != nil {
		return in.err
	}
	if err := t.changeOptions(u.Options); err != nil {
		return err
	}
	// Checked once all are renamed, so that two options can swap their labels.
	for i, was := range old.Options {
		o := t.Options[i]
		if o.Label != was.Label && slices.ContainsFunc(t.Options, func(other Option) bool {
			return other.ID != o.ID && other.Status != Eliminated && strings.EqualFold(other.Label, o.Label)
		}) {
			return invalid("%s already has an option '%s'. Give %s a label of its own.", t.ID, clip(o.Label), o.ID)
		}
	}
	if t.Body != old.Body && t.AnsweredBody == nil && !t.Answered().IsZero() {
		t.AnsweredBody = &old.Body
	} else if t.AnsweredBody != nil && *t.AnsweredBody == t.Body {
		t.AnsweredBody = nil
	}
	if t.Title != old.Title || t.Body != old.Body || t.Format != old.Format || t.Location != old.Location ||
		!slices.Equal(t.QuickReplies, old.QuickReplies) || !slices.EqualFunc(t.Options, old.Options, sameOffer) {
		t.Rev++
	}
	return nil
}

// format returns the format to store, with Markdown as "", or old if none is given.
func (in *input) format(given, old Format) Format {
	switch f := oneOf(in, "format", given, Markdown, Mermaid, HTML); f {
	case "":
		return old
	case Markdown:
		return ""
	default:
		return f
	}
}

// sameOffer reports whether choosing a means the same as choosing b. A
// recommendation is advice, and changes no offer.
func sameOffer(a, b Option) bool {
	return a.final() == b.final() && reflect.DeepEqual(a.fresh(), b.fresh())
}

func (t *Thread) changeOptions(changes []OptionChange) error {
	if len(changes) > 2*maxList {
		return tooLarge("A thread has at most %d options. Put further ones in another thread.", maxList)
	}
	// Selections come last and together, because the first would fix the options.
	var selected []OptionID
	var reasons []string
	for _, change := range changes {
		var in input
		status := oneOf(&in, "status for an option", change.Status, optionStatuses...)
		reason := strings.TrimSpace(in.text("The reason", change.Reason))
		if in.err != nil {
			return in.err
		}
		o, err := t.changeOption(change, status)
		if err != nil {
			return err
		}
		switch {
		case status == "" || status == o.Status:
		case status != Selected:
			err = t.move(status, AgentSide, reason, o)
		case reason == "":
			err = cmp.Or(t.canMove(o, Selected),
				refused("Only the person selects. To record a choice that they made in your chat, give %s a reason that says so.", o.ID))
		case !slices.Contains(selected, o.ID):
			selected, reasons = append(selected, o.ID), append(reasons, reason)
		}
		if err != nil {
			return err
		}
	}
	options := mapped(selected, t.Option)
	if err := t.move(Selected, AgentSide, "", options...); err != nil {
		return err
	}
	for i, o := range options {
		o.Reason = reasons[i]
	}
	return nil
}

// changeOption finds or adds the option that change means, and sets its content.
func (t *Thread) changeOption(change OptionChange, status OptionStatus) (*Option, error) {
	var in input
	label := in.line("An option's label", change.Label)
	var o *Option
	if ref := text.OneLine(change.ID); ref != "" {
		id, _ := ParseOptionID(ref)
		if o = cmp.Or(t.Option(id), t.Option(t.ID.Option(number(ref))), t.labelled(ref)); o == nil {
			return nil, t.unknownOption(ref)
		}
	} else if o = t.labelled(label); o != nil && o.Status == Eliminated && status != Eliminated {
		o = nil // It comes back as a new option. Any other match is a retry.
	}
	var next Option
	if o != nil {
		next = *o
	}
	if !strings.EqualFold(label, next.Label) {
		next.Label = cmp.Or(label, next.Label)
	}
	next.Description = cmp.Or(in.text("An option's description", change.Description), next.Description)
	if given := in.text("An option's body", change.Body); given != "" && given != next.Body {
		next.Body, next.Format = given, in.formatFor(given, change.Format, next.Format)
	}
	next.Node = cmp.Or(in.line("An option's node", change.Node), next.Node)
	next.Format = in.format(change.Format, next.Format)
	if change.Pros != nil {
		next.Pros = in.lines("pros", change.Pros)
	}
	if change.Cons != nil {
		next.Cons = in.lines("cons", change.Cons)
	}
	switch {
	case in.err != nil:
		return nil, in.err
	case o == nil:
		return t.addOption(next, AgentSide)
	case sameOffer(*o, next):
		return o, nil
	case t.Converged() && (o.Status != Selected || next.Label != o.Label): // Comments on the chosen one ask for changes to it.
		return nil, t.checkNotConverged()
	case o.Status == Eliminated && next.Label != o.Label:
		return nil, t.canMove(o, Live) // Renaming would change what the person ruled out.
	}
	*o = next
	return o, nil
}
