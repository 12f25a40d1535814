package mcp

import (
	"cmp"
	"strings"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/lists"
)

var (
	teamWaitField = field{name: "wait_seconds", kind: number, about: "Wait this long for the answer; 0 by default. 50 is safe in every client"}
	teamPageField = field{name: "page", kind: number, about: "From 1, if a result says that it has more"}
)

func (t *Team) askLead() tool {
	return tool{
		name: "ask_lead",
		about: "Ask the team's lead a design question. A standing decision may answer it at once; otherwise it is pending until the lead answers, " +
			"and related lists decisions that may bear on it. Safe to retry.",
		fields: []field{
			{name: "question", kind: str, required: true, about: "One question that can be understood by itself"},
			{name: "context", kind: str, about: "What you are building, and what you have found; Markdown"},
			{name: "from_agent", kind: str, about: "Your name, as the lead will see it"},
			{name: "options", kind: str, list: true, labels: true, about: "Answers that the lead can pick with one key"},
			teamWaitField,
			{name: "escalate", kind: boolean, about: "Skip automatic answers, because one did not fit"},
		},
		run: t.runAskLead,
	}
}

func (t *Team) runAskLead(c *call) (reply, error) {
	peer, _ := c.ctx.Value(peerKey{}).(string)
	asked, err := t.inbox.Ask(state.Ask{
		Caller:   state.Caller{Name: c.args.text("from_agent"), Line: cmp.Or(sessionOf(c.ctx), peer)},
		Question: c.args.text("question"), Context: c.args.text("context"), Options: c.args.texts("options"), Escalate: c.args.flag("escalate"),
	})
	if err != nil {
		return reply{}, err
	}
	t.announce(asked)
	r, err := t.await(c, asked.ID)
	if err != nil {
		return reply{}, err
	}
	if r.data["question_id"] = asked.ID; r.data["status"] == state.QuestionPending {
		related, _ := t.o.Store.Related(t.project, c.args.text("question")) // The question is filed, whatever became of the decisions.
		r.data["related"] = decisionRows(related, briefly)
	}
	return r, nil
}

// announce has the lead summoned to a thread that needs them anew.
func (t *Team) announce(asked state.Asked) {
	if asked.Thread != nil {
		select {
		case t.arrived <- asked:
		default: // The lead is being summoned for those before it.
		}
	}
}

func (t *Team) replyToLead() tool {
	return tool{
		name:  "reply_to_lead",
		about: "Respond to what the lead asked back (lead_asks). It goes on the same question, and returns as check_answer does. Safe to retry.",
		fields: []field{
			{name: "question_id", kind: str, required: true},
			{name: "text", kind: str, required: true, about: "Your response; Markdown"},
			teamWaitField,
		},
		run: t.runReplyToLead,
	}
}

func (t *Team) runReplyToLead(c *call) (reply, error) {
	asked, late, err := t.inbox.Reply(c.args.text("question_id"), c.args.text("text"))
	if err != nil {
		return reply{}, err
	}
	t.announce(asked)
	r, err := t.await(c, asked.ID)
	if err == nil && late {
		note, _ := r.data["note"].(string)
		r.data["note"] = strings.TrimSpace(note + " The lead had finished with this question, and is not called back by your reply. If it changes things, ask again with escalate.")
	}
	return r, err
}

func (t *Team) checkAnswer() tool {
	return tool{
		name:     "check_answer",
		about:    "Get the lead's answer to a question, or wait for it. It always gives the latest, corrections included.",
		fields:   []field{{name: "question_id", kind: str, required: true}, teamWaitField, teamPageField},
		readOnly: true,
		run:      func(c *call) (reply, error) { return t.await(c, c.args.text("question_id")) },
	}
}

func (t *Team) await(c *call, id string) (reply, error) {
	wait := time.Duration(min(c.args.number("wait_seconds"), c.longestWait.Seconds()) * float64(time.Second))
	r, err := t.inbox.Await(c.ctx, id, wait, t.stopping)
	if err != nil {
		return reply{}, err
	}
	data := responseMembers(r, briefly)
	// The text that the asker has to act on is given whole, in pages.
	name, whole := "answer", r.Answer
	if r.Status != state.QuestionAnswered {
		name, whole = "lead_asks", r.LeadAsks
	}
	if whole == "" {
		return reply{data: data}, nil
	}
	pages := cutPages(whole, teamPage*2/3)
	n, err := pageNumber(c, len(pages))
	if err != nil {
		return reply{}, err
	}
	data[name] = pages[n-1]
	return reply{data: data.paged(n, len(pages))}, nil
}

// briefly is the bytes for a text that is not what was asked for.
const briefly = 500

// responseMembers shortens every text to about most bytes.
func responseMembers(r state.Response, most int) members {
	data := members{"status": r.Status}
	for name, text := range map[string]string{
		"answer": r.Answer, "decision_id": string(r.Decision), "matched": r.Matched,
		"remark": r.Remark, "lead_asks": r.LeadAsks, "recommended": r.Recommended,
	} {
		if text != "" {
			data[name] = shortened(text, 2*most)
		}
	}
	for name, texts := range map[string][]string{"earlier_answers": r.Earlier, "ruled_out": r.RuledOut} {
		if texts = texts[max(0, len(texts)-10):]; len(texts) > 0 {
			data[name] = lists.Map(texts, func(text string) string { return shortened(text, 4*most/len(texts)) })
		}
	}
	for name, is := range map[string]bool{"correction": r.Correction, "deferred": r.Deferred} {
		if is {
			data[name] = true
		}
	}
	if note := advice(r); note != "" {
		data["note"] = note
	}
	return data
}

func advice(r state.Response) string {
	var notes []string
	switch {
	case r.Correction && len(r.Earlier) > 0:
		notes = append(notes, "The lead has answered again. Where they differ, this replaces the earlier answers.")
	case r.Correction && r.Status == state.QuestionAnswered:
		notes = append(notes, "This is a correction: it replaces the answer that you had.")
	case r.Correction:
		notes = append(notes, "The answer that you had is withdrawn.")
	}
	switch {
	case r.LeadAsks != "":
		notes = append(notes, "The lead asks you something, which is not an answer. Respond with reply_to_lead, giving this question's question_id and your text.")
	case r.Matched != "":
		notes = append(notes, "A standing decision gave this answer. If it does not fit, ask again with escalate.")
	case r.Status == state.QuestionClosed:
		notes = append(notes, "The lead closed this without an answer, which is not approval. If you still need one, ask again and say why.")
	case r.Deferred:
		notes = append(notes, "The lead has put this off, which is not approval. Turn to other work, and check again later.")
	case r.Status == state.QuestionPending:
		notes = append(notes, "No answer yet, which is not approval. check_answer with wait_seconds waits for it.")
	}
	return strings.Join(notes, " ")
}

// corrections ride on any result, since an agent that has its answer does not check again.
func (t *Team) corrections(c *call) []members {
	if c.ctx.Err() != nil {
		return nil
	}
	var list []members
	for _, r := range t.inbox.Corrections(state.Caller{Name: c.args.text("from_agent"), Line: sessionOf(c.ctx)}) {
		r.Earlier, r.RuledOut = r.Earlier[max(0, len(r.Earlier)-1):], nil
		data := responseMembers(r, briefly/2)
		data["question"] = shortened(r.Question, briefly/2)
		list = append(list, data)
	}
	return list
}
