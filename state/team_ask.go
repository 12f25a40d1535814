package state

import (
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/yourcall-mcp/yourcall/state/internal/match"
	"github.com/yourcall-mcp/yourcall/state/lists"
	"github.com/yourcall-mcp/yourcall/state/text"
)

const (
	maxQuestion  = 64 << 10 // bytes, with its context and options
	maxPending   = 100      // questions of one asker
	maxAskings   = 1000     // of one thread
	maxAutomatic = 2000     // answers in an hour
	maxName      = 100      // characters
)

// Ask is a teammate's question.
type Ask struct {
	Caller
	Question, Context string
	Options           []string
	// Escalate skips automatic answers.
	Escalate bool
}

// asking is an Ask that has been cleaned and read, before any lock is taken.
type asking struct {
	Ask
	title, body string
	words       match.Question
	outline     string
	isMine      func(Question) bool
	// automatic and suggested are the decisions that are the same, and the nearest.
	automatic, suggested Citation
	consulted            *decisionFile
}

func (a Ask) prepare(decisions *decisionFile) (*asking, error) {
	if size := len(a.Question) + len(a.Context) + len(strings.Join(a.Options, "")); size > maxQuestion {
		return nil, tooLarge("The question with its context is %d bytes; the limit is 64 KiB. Shorten it.", size)
	}
	var in input
	a.Question, a.Context, a.Name = strings.TrimSpace(in.typed("The text", a.Question)), TrimText(in.typed("The text", a.Context)), text.OneLine(a.Name)
	a.Options = in.lines("options", a.Options)
	if a.Question == "" {
		in.fail(invalid("The question is empty. Say what you need decided."))
	}
	if n := utf8.RuneCountInString(a.Name); n > maxName {
		in.fail(tooLarge("The asker's name has %d characters; the limit is %d. Shorten it.", n, maxName))
	}
	if in.err != nil {
		return nil, in.err
	}
	q := &asking{Ask: a, title: shortTitle(a.Question), body: a.Context, words: match.Parse(a.Question), isMine: a.asked()}
	if q.title != a.Question {
		q.body = strings.TrimSuffix(a.Question+"\n\n"+a.Context, "\n\n")
	}
	q.outline = q.words.Outline()
	q.consult(decisions)
	return q, nil
}

// consult looks the question up, unless it has been in this version of the decisions.
func (q *asking) consult(decisions *decisionFile) {
	if decisions != q.consulted {
		q.consulted = decisions
		q.automatic, q.suggested = decisions.same(q.words, q.Options), decisions.suggest(q.words)
	}
}

func (b *decisionFile) suggest(q match.Question) Citation {
	if near := b.near(q); len(near) > 0 {
		return near[0].cite()
	}
	return Citation{}
}

// file puts the question in a thread, old or new, and returns that and the
// question's id. If it refuses, it has changed nothing.
func (q *asking) file(x *tx, automatic *allowance) (*Thread, string, error) {
	alike := lists.Where(x.Threads, func(t *Thread) bool {
		return len(t.Questions) > 0 && t.AskedAgain == "" && t.Team.Outline == q.outline && q.sameWords(t)
	})
	slices.Reverse(alike) // The newest first.
	if q.Escalate || q.overruled(alike) {
		q.automatic = Citation{}
	}
	var t *Thread
	if i := slices.IndexFunc(alike, q.joins); i >= 0 {
		t = alike[i]
	}
	if err := q.withinLimits(x, t); err != nil {
		return nil, "", err
	}
	if t == nil && q.automatic.Decision != "" && !automatic.take(x.now) {
		return nil, "", tooLarge("The limit of 2,000 automatic answers in an hour has been reached. list_decisions has the same answers.")
	}
	if t == nil {
		t = q.open(x)
	} else {
		t = x.touchThread(t)
	}
	t.Team.Escalated = t.Team.Escalated || q.Escalate
	i := slices.IndexFunc(t.Questions, q.isMine)
	if i < 0 {
		i, t.Questions = len(t.Questions), append(t.Questions, Question{ID: "q" + randomID(9), From: q.Name, At: x.now})
	}
	id, mine := newQuestionID(t.ID), &t.Questions[i]
	mine.Keys, mine.Line = append(slices.Clip(mine.Keys), digest(id)), digest(q.Line)
	for _, old := range alike {
		// The asker says that its automatic answer does not fit, so that id now leads here too.
		if q.Escalate && old.ID.Number() < t.ID.Number() && old.answeredByItself() && q.isMine(old.Questions[0]) {
			mine.Keys, x.touchThread(old).AskedAgain = append(mine.Keys, old.Questions[0].Keys...), t.ID
		}
	}
	return t, id, nil
}

func (q *asking) sameWords(t *Thread) bool {
	return t.wording() == q.Question || q.words.SameWords(match.Parse(t.wording()))
}

func (t *Thread) answeredByItself() bool { return t.Team.Automatic.Decision != "" && !t.Overruled() }

func (t *Thread) pending() bool { return t.Unanswered() || t.Status == Deferred || t.AskedBack() }

// overruled reports whether the person's last word on this question went against
// the decision. It then does not answer by itself until they follow it again.
func (q *asking) overruled(alike []*Thread) bool {
	id := q.automatic.Decision
	var last time.Time
	against := false
	for _, t := range alike {
		followed := t.Team.Followed.Decision == id
		if id != "" && (followed || t.Team.Automatic.Decision == id && len(t.Messages) > 0 && t.Overruled()) && t.Answered().After(last) {
			last, against = t.Answered(), !followed
		}
	}
	return against
}

// joins reports whether t, which has the question's words, can stand for it.
// The same words with another context or other options may want another answer.
func (q *asking) joins(t *Thread) bool {
	context := t.Body
	if t.Team.Wording != "" {
		context = strings.TrimPrefix(strings.TrimPrefix(context, t.Team.Wording), "\n\n")
	}
	offered := mapped(lists.Where(t.Options, func(o Option) bool { return o.AddedBy != PersonSide }), func(o Option) string { return o.Label })
	if context != q.Context || !slices.Equal(slices.Sorted(slices.Values(offered)), slices.Sorted(slices.Values(q.Options))) {
		return false
	}
	switch i := slices.IndexFunc(t.Questions, q.isMine); {
	case i < 0:
		return t.pending() && !t.onlyAskedBack() && q.automatic.Decision == "" && (q.words.Whole() || q.Context != "")
	case t.answeredByItself():
		return t.Team.Automatic == q.automatic
	case t.pending():
		return q.automatic.Decision == ""
	default:
		// A retry, by an asker whose reply was lost, gets the answer that was given meanwhile.
		return t.Questions[i].Told < t.spoken()
	}
}

// withinLimits checks joining t, or for nil opening a thread.
func (q *asking) withinLimits(x *tx, t *Thread) error {
	if t != nil {
		askings := 0
		for _, asker := range t.Questions {
			askings += len(asker.Keys)
		}
		if askings >= maxAskings {
			return tooLarge("This question has been asked 1,000 times, which is the limit. Use check_answer with the question_id that you have.")
		}
	}
	if q.automatic.Decision != "" || t != nil && slices.ContainsFunc(t.Questions, q.isMine) {
		return nil
	}
	pending := lists.Where(x.Threads, func(other *Thread) bool { return other.pending() && slices.ContainsFunc(other.Questions, q.isMine) })
	switch {
	case len(pending) >= maxPending:
		return tooLarge("You have %d questions pending, which is the limit for one asker. Wait for answers with check_answer.", maxPending)
	case t == nil && x.unresolved() >= maxUnresolved:
		return tooLarge("The lead has 2,000 unresolved questions, which is the limit. Ask again later.")
	case t == nil && x.questionsSize()+len(q.body) > maxSessionFile:
		return errQuestionsFull
	}
	return nil
}

var errQuestionsFull = tooLarge("The lead's questions would be over their limit of 32 MiB. Ask again later.")

func (x *tx) questionsSize() int {
	size := 0
	for _, t := range x.Threads {
		size += t.weight() + len(t.Team.Wording) + len(t.Team.Suggested.Answer)
	}
	return size
}

func (q *asking) open(x *tx) *Thread {
	t := x.newThread()
	t.Title, t.Body, t.Post, t.Team.Outline = q.title, q.body, t.ID.Number(), q.outline
	if q.title != q.Question {
		t.Team.Wording = q.Question
	}
	for i, label := range q.Options {
		t.Options = append(t.Options, Option{ID: t.ID.Option(i + 1), Label: label, AddedBy: AgentSide, Status: Live})
	}
	if q.automatic.Decision != "" {
		t.Team.Automatic, t.Status, t.Turn = q.automatic, Resolved, AgentSide
	} else {
		t.suggest(q.suggested)
		x.Posted = x.now
	}
	return t
}

// suggest offers a decision as a quick reply, so that one key accepts it in every view.
func (t *Thread) suggest(c Citation) {
	t.Team.Suggested, t.QuickReplies = c, nil
	if c.Decision != "" {
		t.QuickReplies = []string{c.Reply()}
	}
}

// allowance bounds the automatic answers. They are never pending, so no other
// limit would keep a flood of them from filling the archive.
type allowance struct {
	since time.Time
	used  int
}

func (a *allowance) take(now time.Time) bool {
	if now.Sub(a.since) > time.Hour {
		*a = allowance{since: now}
	}
	a.used++
	return a.used <= maxAutomatic
}
