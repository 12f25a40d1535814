package hook

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/mcp"
	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// question is one of a client's built-in questions. The clients' tools all have about this shape.
type question struct {
	Question, Header string
	MultiSelect      bool
	// Type is Gemini CLI's: choice, text or yesno.
	Type    string
	Options []questionOption
}

type questionOption struct{ Label, Description, Preview string }

// recommendedMark ends the label of the option that the model recommends.
const recommendedMark = "(recommended)"

// shown returns the label without the mark, and whether it had one.
func (o questionOption) shown() (label string, recommended bool) {
	label = text.OneLine(o.Label)
	cut := len(label) - len(recommendedMark)
	if cut > 0 && strings.EqualFold(label[cut:], recommendedMark) {
		return strings.TrimSpace(label[:cut]), true
	}
	return label, false
}

// questionDialog returns the dialog of the questions in a tool's input, without a way to answer it.
func questionDialog(input json.RawMessage) (dialog, []question, error) {
	var asked struct{ Questions []question }
	if err := json.Unmarshal(input, &asked); err != nil || len(asked.Questions) == 0 {
		return dialog{}, nil, errors.Join(err, errors.New("the tool's input has no questions"))
	}
	d := dialog{kind: state.QuestionDialog}
	for i, q := range asked.Questions {
		if q.Type == "yesno" {
			q.Options = []questionOption{{Label: "Yes"}, {Label: "No"}}
			asked.Questions[i] = q
		}
		if slices.Contains(d.names, q.Question) {
			return dialog{}, nil, errors.New("two questions are the same, so their answers could not be told apart")
		}
		d.posts, d.names = append(d.posts, q.post()), append(d.names, q.Question)
	}
	return d, asked.Questions, nil
}

func (q question) post() state.Post {
	post := state.Post{Title: q.Question, Multi: q.MultiSelect}
	if q.Header != "" {
		post.Tags = []string{text.Clip(q.Header)}
	}
	for _, o := range q.Options {
		change := state.OptionChange{Description: o.Description}
		var recommended bool
		if change.Label, recommended = o.shown(); recommended {
			change.Status = state.Recommended
		}
		// A preview is mostly a sketch in characters or some code, whose layout must be kept.
		if change.Body = o.Preview; o.Preview != "" && !strings.Contains(o.Preview, "```") {
			change.Body = "```\n" + strings.Trim(o.Preview, "\n") + "\n```"
		}
		post.Options = append(post.Options, change)
	}
	return post
}

// answeredBy returns the one of a dialog's questions that a answers.
func answeredBy(a state.DialogAnswer, questions []question) question {
	return questions[slices.IndexFunc(questions, func(q question) bool { return a.Named(q.Question) })]
}

// labels returns the chosen labels as the model wrote them. One that the person added is their own.
func (q question) labels(a state.DialogAnswer) []string {
	labels := make([]string, len(a.Choices))
	for i, c := range a.Choices {
		labels[i] = c.Label
		if c.Option != nil && c.Number <= len(q.Options) {
			labels[i] = q.Options[c.Number-1].Label
		}
	}
	return labels
}

// besides returns all that the person did on a question, apart from choosing and writing a reply.
func (h Handler) besides(a state.DialogAnswer) string {
	return mcp.Notices(h.Store, slices.DeleteFunc(slices.Clone(a.Notices), func(n state.Notice) bool {
		return n.Verb == state.VerbSelected || n.Verb == state.VerbReplied || n.Verb == state.VerbResolved
	}))
}
