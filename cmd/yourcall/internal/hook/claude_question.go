package hook

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/text"
)

func (h Handler) claudeQuestionDialog(e Event) (dialog, error) {
	d, questions, err := questionDialog(e.Input)
	d.answer = func(answers []state.DialogAnswer) (any, []string) {
		given, annotations := map[string]string{}, map[string]any{}
		gave := make([]string, len(answers))
		for i, a := range answers {
			q := answeredBy(a, questions)
			answer, notes := joinLabels(q.labels(a), q.MultiSelect), text.JoinLines(a.Words, h.besides(a))
			if answer == "" {
				answer, notes = notes, ""
			}
			given[q.Question], gave[i] = answer, answer
			if notes != "" {
				annotations[q.Question] = map[string]string{"notes": notes}
			}
		}
		input := e.input()
		input["answers"] = given
		if len(annotations) > 0 {
			input["annotations"] = annotations
		}
		return decision{Behavior: "allow", Input: input}.output(), gave
	}
	return d, err
}

// joinLabels writes several choices as Claude Code does: a label with a comma in it is quoted.
func joinLabels(labels []string, several bool) string {
	written := slices.Clone(labels)
	for i, label := range labels {
		if several && strings.Contains(label, ",") {
			written[i] = strconv.Quote(label)
		}
	}
	return strings.Join(written, ", ")
}

// questionsInChat reads the answers in the report of a question's tool having run.
func (e Event) questionsInChat() []state.ChatAnswer {
	var report struct {
		Questions   []question
		Answers     map[string]string
		Annotations map[string]struct{ Notes string }
	}
	// What cannot be read leaves its threads to the end of the turn.
	_ = json.Unmarshal(e.Input, &report)
	_ = json.Unmarshal(e.Response, &report)
	var answers []state.ChatAnswer
	for _, q := range report.Questions {
		took := report.Answers[q.Question]
		labels, words := q.split(took)
		words = text.JoinLines(words, report.Annotations[q.Question].Notes)
		if len(labels) == 0 {
			words = cmp.Or(words, "(skipped)")
		}
		answers = append(answers, state.ChatAnswer{Name: q.Question, Labels: labels, Words: words, Took: took})
	}
	return answers
}

// split returns the options that an answer starts with, under the labels that are shown, and the words that follow them.
func (q question) split(answer string) (labels []string, words string) {
	for answer != "" {
		i := slices.IndexFunc(q.Options, func(o questionOption) bool { return o.Label == answer })
		rest := ""
		for j := 0; i < 0 && q.MultiSelect && j < len(q.Options); j++ {
			if after, found := strings.CutPrefix(answer+", ", joinLabels([]string{q.Options[j].Label}, true)+", "); found {
				i, rest = j, strings.TrimSuffix(after, ", ")
			}
		}
		if i < 0 {
			break
		}
		label, _ := q.Options[i].shown()
		labels, answer = append(labels, label), rest
	}
	return labels, answer
}
