package hook

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
)

const (
	// codexAsides is the tool for questions that Codex does not wait for. It offers them beside the prompt
	// until the turn ends, so they are only posted, and an answer from here is feedback like any other.
	codexAsides = "request_user_input_async"
	// codexAsideReply is the tag of the prompt that Codex makes of an answer that is given there.
	codexAsideReply = "send_user_message_question_reply"
)

func codexAsideDialog(e Event) (dialog, error) {
	var input struct {
		Questions []struct {
			Title   string
			Options []string
		}
	}
	err := json.Unmarshal(e.Input, &input)
	d := dialog{kind: state.QuestionDialog, turn: cmp.Or(e.Turn, "unknown")}
	for _, asked := range input.Questions {
		q := question{Question: asked.Title}
		for _, label := range asked.Options {
			q.Options = append(q.Options, questionOption{Label: label})
		}
		if !slices.Contains(d.names, q.Question) {
			d.posts, d.names = append(d.posts, q.post()), append(d.names, q.Question)
		}
	}
	return d, err
}

func (e Event) answersAside() bool {
	return strings.HasPrefix(strings.TrimSpace(e.Prompt), "<"+codexAsideReply+">")
}

// codexAsidesInChat reads the answers in such a prompt. It does not say whether one was chosen or typed.
func (e Event) codexAsidesInChat() []state.ChatAnswer {
	_, list, _ := strings.Cut(e.Prompt, "<"+codexAsideReply+">")
	var given []struct{ Question, Answer string }
	_ = json.NewDecoder(strings.NewReader(list)).Decode(&given) // What cannot be read leaves its threads to the next prompt.
	var answers []state.ChatAnswer
	for _, g := range given {
		label, _ := questionOption{Label: g.Answer}.shown()
		answers = append(answers, state.ChatAnswer{Name: g.Question, Labels: []string{label}, Otherwise: g.Answer, Took: g.Answer})
	}
	return answers
}
