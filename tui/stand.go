package tui

import (
	"cmp"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/present"
	"github.com/yourcall-mcp/yourcall/tui/internal/mode"
)

// askBack goes to the next of the things that words to a teammate can be.
func (a *answers) askBack(t *state.Thread) mode.Action {
	if d := a.Snap.Drafts.Of(t.ID); d == nil || !d.HasWords() {
		return a.writeReply(t)
	}
	return mode.Act(present.NextMeaning(t, a.Pages.Consequence(a.Snap, t)))
}

func (a *answers) answeredIsStaged() bool {
	r := a.Find(a.answered)
	return r.Thread != nil && r.Draft().Staged()
}

// decidedOn returns the thread that a key for decisions means. A digit moves the cursor on, so where t has no answer that is the one just given.
func (a *answers) decidedOn(t *state.Thread) *state.Thread {
	if len(*a.modes) > 0 || !a.Snap.Needs(t) || !a.answeredIsStaged() {
		return t
	}
	if a.answered.Session != a.Snap.ID {
		a.reveal(a.answered)
	}
	return a.Snap.Thread(a.answered.Thread)
}

// commentAtCursor returns the name of the person's comment that the cursor in the text is on, or "".
func (a *answers) commentAtCursor() string {
	if len(*a.modes) > 0 {
		return ""
	}
	return a.reader.RuleName()
}

// makeStanding shows the text of the decision that an answer would make, or of the rule that a comment would, for the person to edit.
func (a *answers) makeStanding(t *state.Thread) mode.Action {
	comment := a.commentAtCursor()
	if comment == "" {
		t = a.decidedOn(t)
	}
	p, err := a.Pages.Precedents[a.Snap.ID].Proposal(a.Snap, t, comment)
	if err != nil {
		return mode.Notice(err.Error())
	}
	return a.editProposal(t, p, present.FirstPart(p))
}

// editProposal opens the editor on one part of p, with the others above it.
func (a *answers) editProposal(t *state.Thread, p state.Proposal, part string) mode.Action {
	parts, labels := []string{state.TopicPart, state.QuestionPart, state.AnswerPart}, []string{"Topic", "Question", "Answer"}
	if p.Comment != "" {
		parts, labels = []string{state.TopicPart, state.AnswerPart}, []string{"Topic", "Rule"}
	}
	at := slices.Index(parts, part)
	var others []string
	for i, other := range parts {
		if i != at && p.Part(other) != "" {
			others = append(others, labels[i]+": "+p.Part(other))
		}
	}
	w := a.editors.Jot(p.Key(part), labels[at]+" · "+p.Heading(), "", func(string) state.Action { return state.Stand{Thread: t.ID, Comment: p.Comment} })
	if part == state.TopicPart {
		w.OneLine, w.Placeholder = true, "Such as database (optional)"
	}
	if w.Text == "" {
		w.Prefill(p.Part(part))
	}
	w.Preview = strings.TrimSpace(strings.Join(append(others, p.Warning), "\n"))
	w.Confirmed = mode.Notice(present.WillStand(t.ID, p.Comment))
	w.NextField = strings.ToLower(labels[(at+1)%len(parts)])
	w.ToNextField = func() mode.Action {
		now, err := a.Pages.Precedents[a.Snap.ID].Proposal(a.Snap, cmp.Or(a.Snap.Thread(t.ID), t), p.Comment)
		if err != nil {
			return err
		}
		return a.editProposal(t, now, parts[(at+1)%len(parts)])
	}
	return mode.Push{Mode: w}
}

// oneOff keeps an answer, or the comment under the cursor, out of the decisions.
func (a *answers) oneOff(t *state.Thread) mode.Action {
	if comment, d := a.commentAtCursor(), a.Snap.Drafts.Of(t.ID); d != nil && slices.Contains(d.Rules, comment) {
		return mode.Act(state.Stand{Thread: t.ID, Comment: comment, Off: true})
	}
	t = a.decidedOn(t)
	if action := present.OneOff(t, a.Pages.Consequence(a.Snap, t)); action != nil {
		return mode.Act(action)
	}
	return mode.Notice(present.NoDecisionStaged(t.ID))
}
