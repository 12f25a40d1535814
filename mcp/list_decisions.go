package mcp

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/lists"
	"github.com/yourcall-mcp/yourcall/state/text"
)

func listDecisions() tool {
	return tool{
		name: "list_decisions", about: "The user's standing decisions and rules here: what is settled, and need not be asked again.",
		fields: []field{{name: "query", kind: str}}, readOnly: true, run: runListDecisions,
	}
}

func runListDecisions(c *call) (reply, error) {
	query := c.args.text("query")
	list, err := c.Store.SearchDecisions(c.agent.Current().Project, query)
	switch {
	case err != nil:
		return reply{}, err
	case len(list) == 0 && strings.TrimSpace(query) != "":
		return reply{text: "No standing decision matches. Without a query, all are listed."}, nil
	case len(list) == 0:
		return reply{text: "This project has no standing decisions."}, nil
	}
	entries := lists.Map(decisionRows(list, answerRoom(list)), func(row decisionRow) string {
		return fmt.Sprintf("%s: %s\n%s", decisionName(row.ID, row.Topic), cmp.Or(line(row.Question), "a rule"), quote(row.Answer))
	})
	return reply{text: joinWithin(entries, "\n", maxAnswer, "\nAnd %d more. A query narrows the list."), listsRules: query == ""}, nil
}

func (t *Team) listDecisions() tool {
	return tool{
		name: "list_decisions", about: "The lead's standing decisions: what is settled, and need not be asked again.", readOnly: true,
		fields: []field{{name: "query", kind: str, about: "Words to look for, or an id such as D3"}, teamPageField},
		run: func(c *call) (reply, error) {
			list, err := t.o.Store.SearchDecisions(t.project, c.args.text("query"))
			if err != nil {
				return reply{}, err
			}
			return pageOfRows(c, "decisions", decisionRows(list, answerRoom(list)))
		},
	}
}

type decisionRow struct {
	ID       state.DecisionID `json:"id"`
	Topic    string           `json:"topic"`
	Question string           `json:"question"`
	Answer   string           `json:"answer"`
}

// answerRoom gives a decision that is listed alone most of the result.
func answerRoom(list []state.Decision) int {
	if len(list) == 1 {
		return 12 << 10
	}
	return 4 << 10
}

func decisionRows(list []state.Decision, most int) []decisionRow {
	rows := make([]decisionRow, len(list))
	for i, d := range list {
		if rivals := d.Rivals(); rivals != "" {
			d.Answer = fmt.Sprintf("Not settled: it conflicts with %s, and neither has been picked yet. Ask.", rivals)
		} else if d.Unconfirmed() {
			d.Answer = "Not settled: its answer is being changed. Ask."
		}
		rows[i] = decisionRow{d.ID, d.Tag(), shortened(d.Question, 2*briefly), shortened(d.Answer, most)}
	}
	return rows
}

// covered says which of the threads just posted a standing decision may already answer.
func (c *call) covered(applied *state.Applied) string {
	const most = 5
	var posted []*state.Thread
	var titles, lines []string
	for _, result := range applied.Results {
		// Reviews share their titles, and no decision approves another diff.
		if t := applied.Thread(result.Thread); t != nil && result.Effect == state.Posted && !t.Reviews() {
			posted, titles = append(posted, t), append(titles, t.Title)
		}
	}
	if len(posted) == 0 {
		return ""
	}
	nearest, err := c.Store.Nearest(applied.Project, titles)
	if err != nil {
		return line(err.Error())
	}
	for i, d := range nearest {
		id := c.qualify(applied.ID, string(posted[i].ID))
		if rivals := d.Rivals(); rivals != "" {
			lines = append(lines, fmt.Sprintf("Standing decisions %s and %s conflict on %s, so none holds. The user can pick one with `yourcall decisions`.", d.ID, rivals, id))
		} else if d.ID != "" && !d.Unconfirmed() {
			lines = append(lines, fmt.Sprintf("Standing decision %s may already cover %s: %s\n%s",
				d.ID, id, line(shortened(d.Question, briefly/2)), quote(shortened(d.Answer, briefly))))
		}
	}
	return text.JoinLines(lines[:min(most, len(lines))]...)
}

// decisionName is a decision's id with its topic, if it has one.
func decisionName(id state.DecisionID, topic string) string {
	return strings.TrimSpace(string(id) + " " + line(topic))
}
