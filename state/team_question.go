package state

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/yourcall-mcp/yourcall/state/lists"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// Question is one teammate's asking of a thread.
type Question struct {
	// ID addresses the asker's feedback. It opens nothing.
	ID string `json:"id"`
	// Keys are hashes of the question ids that the asker was given. Whoever has
	// an id may read the answer, so no file, view or export holds one.
	Keys []string `json:"keys,omitempty"`
	// From is the asker's name, as claimed, and Line a hash of its connection.
	From string    `json:"from,omitempty"`
	Line string    `json:"line,omitempty"`
	At   time.Time `json:"at"`
	// Told counts the thread's messages that the asker has been handed.
	Told int `json:"told,omitempty"`
	// Replied counts the thread's messages up to the asker's own last.
	Replied int `json:"replied,omitempty"`
	// Withdrawn is set if this asks again after the person withdrew a choice.
	Withdrawn bool `json:"withdrawn,omitempty"`

	unknown
}

// Team is what a teammate's question has that other threads lack.
type Team struct {
	// Wording is the question, if it is too long for the title.
	Wording string `json:"wording,omitempty"`
	// Outline narrows the search for the same question.
	Outline string `json:"outline,omitempty"`
	// Automatic is the decision that answered at once.
	Automatic Citation `json:"automatic,omitzero"`
	// Suggested is the nearest decision, whose [Citation.Reply] is on offer, and
	// Followed the suggestion that the person last took.
	Suggested Citation `json:"suggested,omitzero"`
	Followed  Citation `json:"followed,omitzero"`
	// Escalated is set if an asker wanted the person, and no automatic answer.
	Escalated bool `json:"escalated,omitempty"`

	unknown
}

const (
	teamSession = "lead"
	unnamed     = "unnamed"
)

// TeamSession returns the session that holds the questions of a project's team.
func TeamSession(project string) Ref {
	return Ref{ID: sessionID(project, teamSession), Project: project, Name: teamSession}
}

// wording returns what the thread asks, whole.
func (t *Thread) wording() string { return cmp.Or(t.Team.Wording, t.Title) }

// Askers returns the names, as claimed, of the teammates who asked this.
func (t *Thread) Askers() []string {
	if len(t.Questions) == 0 {
		return t.AskedBy
	}
	return mapped(t.Questions, func(q Question) string { return cmp.Or(q.From, unnamed) })
}

// Told counts the teammates who have been handed all that the person has sent here.
func (t *Thread) Told() int {
	return len(lists.Where(t.Questions, func(q Question) bool { return q.Told >= t.spoken() }))
}

// DeliveryOf returns how far the message at that place in t has got. A teammate
// cannot confirm, and may still not have fetched an answer that is in the archive.
func (s *Session) DeliveryOf(t *Thread, message int) Delivery {
	switch {
	case len(t.Questions) == 0:
		return s.Delivery(t.Messages[message].Feedback)
	case slices.ContainsFunc(t.Questions, func(q Question) bool { return q.Told <= message }):
		return Saved
	}
	return Handed
}

// Overruled reports whether an automatic answer no longer holds.
func (t *Thread) Overruled() bool {
	return t.Team.Automatic.Decision != "" && (t.AskedAgain != "" || t.Status != Resolved && !t.onlyAskedBack() || len(t.answers()) > 0 ||
		slices.ContainsFunc(t.Messages, func(m Message) bool { return m.Status == Open }))
}

// Caller is who is calling the team server, as far as can be known.
type Caller struct {
	// Name is claimed, and may be empty.
	Name string
	// Line is anything that tells this caller's connection from the others.
	Line string
}

// asked goes by the name if both have one, since that outlasts a connection.
func (c Caller) asked() func(Question) bool {
	name, line := text.OneLine(c.Name), digest(c.Line)
	return func(q Question) bool {
		if name != "" || line == "" {
			return name != "" && q.From == name
		}
		return q.Line == line
	}
}

func digest(secret string) string {
	if secret == "" {
		return ""
	}
	return hash(secret, 16)
}

// isQuestion tells a teammate from an agent, whose id starts with "a".
func isQuestion(recipient string) bool { return strings.HasPrefix(recipient, "q") }

// newQuestionID has 130 random bits, after the thread's number, which finds it in the archive.
func newQuestionID(t ThreadID) string { return "q" + string(t[1:]) + "-" + randomID(26) }

// question finds the asking that id opens, in the thread that now holds its answer.
func (s *Store) question(session *Session, id string) (*Thread, int, error) {
	id = strings.ToLower(strings.TrimSpace(id))
	n, _, _ := strings.Cut(strings.TrimPrefix(id, "q"), "-")
	key, found, place := digest(id), (*Thread)(nil), 0
	for next := threadID(number(n)); next.Number() > 0 && next.Number() <= session.LastThread; {
		t, err := s.Thread(session, next)
		if errors.Is(err, ErrNotFound) {
			break
		} else if err != nil {
			return nil, 0, err
		}
		i := slices.IndexFunc(t.Questions, func(q Question) bool { return slices.Contains(q.Keys, key) })
		if i < 0 {
			break
		}
		if found, place = t, i; t.AskedAgain.Number() <= t.ID.Number() {
			break
		}
		next = t.AskedAgain
	}
	if found == nil {
		// Unlike other refusals it names no valid ids, since they are secrets.
		return nil, 0, notFound("There is no question with that id. Pass the question_id that ask_lead returned, or ask again.")
	}
	return found, place, nil
}

// QuestionStatus is where a teammate's question stands.
type QuestionStatus string

// The statuses. Closed is resolved without an answer, which is no approval.
const (
	QuestionPending  QuestionStatus = "pending"
	QuestionAnswered QuestionStatus = "answered"
	QuestionClosed   QuestionStatus = "closed"
)

// Response is what one asker may know of its question.
type Response struct {
	Question string
	Status   QuestionStatus
	Answer   string
	// Decision is the standing decision that the answer came from or made, and
	// Matched the wording by which it answered automatically.
	Decision DecisionID
	Matched  string
	// Earlier are the person's answers before this one that were not withdrawn.
	Earlier []string
	// Correction is set if the asker may have been given an answer that this replaces or withdraws.
	Correction bool
	// Deferred is set if the person has put the question off, and Remark is what they said as they did.
	Deferred bool
	Remark   string
	// RuledOut are the options that the person eliminated, each with its reason.
	RuledOut []string
	// Recommended is the option that the person leans to, while there is no answer.
	Recommended string
	// LeadAsks is what the person has asked back, until the asker replies with [Desk.Reply].
	LeadAsks string
}

// response reads the thread and not its feedback, so that it is the same after
// a lost reply, a restart and archiving.
func (t *Thread) response(q Question) Response {
	r := Response{Question: t.wording(), Status: QuestionPending, Deferred: t.Status == Deferred, LeadAsks: t.leadAsks(q)}
	for _, o := range t.Options {
		if o.Status == Eliminated && t.labelled(o.Label).ID == o.ID {
			r.RuledOut = append(r.RuledOut, strings.TrimSuffix(o.Label+": "+o.Reason, ": "))
		}
	}
	answers, auto := t.answers(), t.Team.Automatic
	said := len(lists.Where(t.Messages, func(m Message) bool {
		return m.By == PersonSide && !m.AsksBack && m.Status != Deferred && t.inWords(m) != ""
	}))
	held := 0
	switch {
	case r.Deferred && t.spoken() > 0:
		r.Remark = t.inWords(t.Messages[t.spoken()-1])
	case t.pending() && !t.onlyAskedBack(), t.AskedAgain != "":
	case len(answers) > 0:
		for _, i := range answers[:len(answers)-1] {
			r.Earlier = append(r.Earlier, t.inWords(t.Messages[i]))
		}
		last := t.Messages[answers[len(answers)-1]]
		r.Status, r.Answer, r.Decision, held = QuestionAnswered, t.inWords(last), last.Decision, 1
	case auto.Decision != "" && !t.Overruled():
		r.Status, r.Answer, r.Decision, r.Matched = QuestionAnswered, auto.Answer, auto.Decision, auto.Matched
	case !t.pending():
		r.Status = QuestionClosed
	}
	if o := t.optionWith(Recommended); o != nil && r.Status == QuestionPending {
		r.Recommended = strings.TrimSuffix(o.Label+": "+o.Reason, ": ")
	}
	r.Correction = said > held || t.Overruled() || q.Withdrawn
	return r
}

// askTeamAgain makes t, a copy of a withdrawn thread, the one that its askers' ids lead on to.
func (t *Thread) askTeamAgain() {
	t.Team.Automatic = Citation{}
	for i := range t.Questions {
		q := &t.Questions[i]
		q.Told, q.Replied, q.Withdrawn = 0, 0, true
	}
}

// NearbyTeam returns ref, unless that is a team's session which does not exist, in a directory
// that is no repository. There a workspace is a project of its own, so the name means
// the team whose workspace lies in that directory or around it.
func (s *Store) NearbyTeam(ref Ref) (Ref, error) {
	if ref.ID != TeamSession(ref.Project).ID {
		return ref, nil
	}
	if session, err := s.Read(ref); exists(filepath.Join(ref.Project, ".git")) || err != nil || session.Exists() {
		return ref, nil //nolint:nilerr // Whoever uses the session reports a file that cannot be read.
	}
	within := func(dir, outer string) bool { return strings.HasPrefix(dir, strings.TrimSuffix(outer, "/")+"/") }
	var ids []string
	found := ref
	for _, l := range s.List(true) {
		if l.ID == TeamSession(l.Project).ID && (within(l.Project, ref.Project) || within(ref.Project, l.Project)) {
			found, ids = l.Ref, append(ids, l.ID)
		}
	}
	if len(ids) > 1 {
		return ref, invalid("Several workspaces here have a session lead. Give one's id: %s.", strings.Join(ids, ", "))
	}
	return found, nil
}
