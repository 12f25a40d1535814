package state

import (
	"cmp"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/lists"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// Answer is what the person's messages on a thread come to now. Every view,
// export and tool result that sums a thread up takes it from here.
type Answer struct {
	// Replies are those that hold, oldest first: one for the thread's own question,
	// and one for each later message of the agent's that the person answered.
	Replies []Reply
	// Withdrawn is set if the person took a choice back, and has made none since.
	Withdrawn bool
}

// Reply is the person's answer to one question of a thread.
type Reply struct {
	// To is the agent's message that it answers, or "" for the thread itself.
	To string
	// Choices are option ids and quick replies' texts, and Labels the words for each.
	Choices, Labels []string
	// Words are what was said with the choices or, where there are none, the latest words.
	Words string
	// Later is what was said after the choices, and so may qualify them.
	Later            string
	Comments, Images int
	// Round is that of a review in which the choices were made or, without any, the words were said.
	// Title is the thread's at that time, and ForRound says which round it was if there is a later one.
	Round           int
	Title, ForRound string
}

// Answer returns the person's present answer. Reopening takes back all that came
// before it, but a selected option holds until the thread is asked again.
func (t *Thread) Answer() Answer {
	a := t.holdingAnswer()
	for i, r := range a.Replies {
		a.Replies[i].Labels = mapped(r.Choices, t.Label)
		a.Replies[i].ForRound = t.forRound(r.Round, r.Choices)
	}
	return a
}

// holdingAnswer is [Thread.Answer] without its Labels and ForRound.
func (t *Thread) holdingAnswer() Answer {
	holding := t.answers()
	var a Answer
	question, answered := "", false
	for i, m := range t.Messages {
		switch {
		case m.By == AgentSide:
			// What the agent adds before the first answer is still the thread's own question.
			if len(a.Replies) > 0 {
				question, answered = m.Text, false
			}
		case slices.Contains(holding, i):
			// A choice on a later round of a review takes the place of all that was said of the earlier ones.
			laterRound := len(m.Choices) > 0 && len(a.Replies) > 0 && a.Replies[0].Round < t.roundOf(m)
			if m.Replaces || laterRound {
				a.Replies, question, answered = nil, "", false
			}
			if !answered {
				a.Replies, answered = append(a.Replies, Reply{To: question}), true
			}
			a.Replies[len(a.Replies)-1].add(t, m)
		case m.Status != Deferred && len(m.Choices) > 0:
			a.Withdrawn = true
		}
	}
	a.addSelected(t)
	a.Withdrawn = (a.Withdrawn || t.AskedAgain != "") && !a.chose()
	return a
}

// add takes in a message. A new choice replaces a quick reply and the words that
// went with it. Words join a choice, and replace words that stood alone.
func (r *Reply) add(t *Thread, m Message) {
	if len(m.Choices) > 0 && t.AskedAgain == "" {
		selected := slices.DeleteFunc(r.Choices, func(value string) bool {
			o := t.Option(OptionID(value))
			return o == nil || o.Status != Selected || slices.Contains(m.Choices, value)
		})
		r.Choices = append(selected, m.Choices...)
		r.Words, r.Later = m.Text, ""
	} else if len(r.Choices) > 0 {
		r.Later = strings.Trim(r.Later+"\n"+m.Text, "\n")
	} else {
		r.Words = cmp.Or(m.Text, r.Words)
	}
	if len(m.Choices) > 0 || len(r.Choices) == 0 {
		r.Round, r.Title = t.roundOf(m), m.Title
	}
	r.Comments += len(m.Comments)
	r.Images += len(m.Images)
}

// addSelected adds the selections that no message holds: those that the agent
// recorded from its chat, and those that were put off and then taken up again.
func (a *Answer) addSelected(t *Thread) {
	missing := lists.Where(t.Options, func(o Option) bool { return o.Status == Selected && t.AskedAgain == "" && !a.Has(string(o.ID)) })
	if len(missing) == 0 {
		return
	}
	if len(a.Replies) == 0 {
		a.Replies = []Reply{{}}
	}
	a.Replies[0].Choices = append(mapped(missing, func(o Option) string { return string(o.ID) }), a.Replies[0].Choices...)
}

// chose reports whether the answer has a choice in it.
func (a Answer) chose() bool {
	return slices.ContainsFunc(a.Replies, func(r Reply) bool { return len(r.Choices) > 0 })
}

// Has reports whether a choice's value is part of the answer.
func (a Answer) Has(value string) bool {
	return slices.ContainsFunc(a.Replies, func(r Reply) bool { return slices.Contains(r.Choices, value) })
}

// String is the answer on one line, or "" if there is none: Fix; then Yes, to “Add a test too?”.
func (a Answer) String() string {
	parts := make([]string, len(a.Replies))
	for i, r := range a.Replies {
		parts[i] = r.String()
		if r.ForRound != "" {
			parts[i] += " (" + r.ForRound + ")"
		}
		if r.To != "" {
			parts[i] += ", to “" + clip(r.To) + "”"
		}
	}
	line := strings.Join(parts, "; then ")
	if a.Withdrawn {
		return strings.TrimSuffix("Withdrawn: "+line, ": ")
	}
	return line
}

// String is the reply in a few words: its choices with what was said later, or else its words.
func (r Reply) String() string {
	switch labels := strings.Join(r.Labels, ", "); {
	case r.Later != "":
		return labels + " · “" + clip(r.Later) + "”"
	case labels != "" || r.Words != "":
		return cmp.Or(labels, clip(r.Words))
	case r.Comments > 0:
		return text.Count(r.Comments, "comment")
	}
	return text.Count(r.Images, "image")
}

// Outcome says in a few words what came of the thread, and whether it is a choice.
func (t *Thread) Outcome() (text string, decided bool) {
	switch answer := t.Answer(); {
	case t.AskedAgain != "":
		return "Withdrawn, and asked again", false
	case t.Status == Deferred:
		return "Deferred", false
	case (t.Unanswered() || t.AskedBack() && answer.String() == "") && !t.Converged():
		return "Not decided yet", false
	case answer.String() != "":
		return answer.String(), answer.chose()
	case t.Status == Resolved:
		return "Resolved", false
	}
	return "Answered in the discussion", false
}

// HasAnswer reports whether the person has answered, and nothing has been asked or put off since.
func (t *Thread) HasAnswer() bool { return !t.pending() && len(t.answers()) > 0 }

// answers returns the places in Messages of the person's answers that hold:
// those since the thread was last reopened, and not said while deferring it.
func (t *Thread) answers() []int {
	var places []int
	for i, m := range t.Messages {
		if m.By != PersonSide || i == 0 && t.StartedBy == PersonSide && !t.Reviews() { // That one is their question.
			continue
		}
		if m.Status == Open {
			places = nil
		}
		if m.Status != Deferred && m.says() && !m.AsksBack {
			places = append(places, i)
		}
	}
	return places
}

// says reports whether the message does more than change the thread's status.
func (m Message) says() bool { return len(m.Choices)+len(m.Comments)+len(m.Images) > 0 || m.Text != "" }

// Doing says what a message of the thread does, beyond its text: "chose Fix and resolved it".
func (t *Thread) Doing(m Message) string {
	var deeds []string
	if len(m.Choices) > 0 {
		deeds = append(deeds, "chose “"+strings.Join(mapped(m.Choices, t.Label), "”, “")+"”"+t.InRound(m))
	}
	if m.AsksBack {
		deeds = append(deeds, "asked back")
	}
	if m.Status != "" {
		deeds = append(deeds, map[Status]string{Open: "reopened it", Deferred: "deferred it", Resolved: "resolved it"}[m.Status])
	}
	return strings.Join(deeds, " and ")
}

// inWords is a message for someone who cannot see the thread.
func (t *Thread) inWords(m Message) string {
	var parts []string
	for _, value := range m.Choices {
		if value == t.Team.Followed.Reply() {
			value = t.Team.Followed.Answer
		}
		parts = append(parts, t.Label(value))
	}
	if m.Text != "" {
		parts = append(parts, m.Text)
	}
	for _, c := range m.Comments {
		if c.Anchor != "" {
			parts = append(parts, "On "+c.Target()+": "+c.Text)
		} else {
			parts = append(parts, c.InWords())
		}
	}
	for _, image := range m.Images {
		parts = append(parts, "Image: "+cmp.Or(image.URL, "attached, on the lead's machine"))
	}
	return strings.Join(parts, "\n")
}
