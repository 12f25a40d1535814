package demo

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/lists"
	"github.com/yourcall-mcp/yourcall/state/text"
)

const demoEnd = "That is the whole loop. Now press I: a second agent needs you, and called no tool. `yourcall setup` connects your real agents; q ends the demo."

func demoPost() args {
	finding := func(title, location, body, diff string, tags ...string) args {
		return args{"title": title, "location": location, "tags": tags, "body": body + "\n\n```diff\n" + diff + "\n```",
			"quick_replies": []string{"Fix", "Later", "Skip"}}
	}
	return args{
		"summary": "A scripted demo, not a model. Answer with a digit each, then s. Try x 2 to eliminate.",
		"threads": []args{
			{
				"title": "How should orders reach billing?", "tags": "design",
				"body": "Billing must see each order once, even if it is down.\n\n```mermaid\nflowchart TD\n" +
					"  API[Checkout] --> OUT[Outbox] --> BILL[Billing]\n  API --> LOG[Event log] --> BILL\n  API --> HTTP[HTTP] --> BILL\n```",
				"options": []args{
					{"label": "Outbox table", "node": "OUT", "pros": "one transaction", "cons": "needs a relay process", "recommended": true},
					{"label": "Event sourcing approach", "node": "LOG", "pros": "full history", "cons": "a new way to work"},
					{"label": "Direct HTTP call", "node": "HTTP", "pros": "simplest", "cons": "loses orders when billing is down"},
				},
			},
			finding("Refund skips the ownership check", "refunds.go:7", "Any signed-in customer can refund any order by its id.",
				"- order, err := s.orders.Get(id)\n+ order, err := s.orders.Of(caller, id)", "high", "security"),
			finding("Missing index on orders.user_id", "orders.sql:3", "The order history page scans 2.1 million rows.",
				"+ CREATE INDEX ON orders (user_id);", "medium", "perf"),
			finding("Retry loop has no upper bound", "refunds.go:11-13", "While the provider is down, each refund holds a goroutine for ever.",
				"- for s.provider.Refund(order) != nil {\n+ for range 5 {", "medium"),
			finding("Prices are stored as floats", "orders.sql:4", "Three items at 19.99 can total one cent off after tax.",
				"- total   real   NOT NULL\n+ cents   bigint NOT NULL", "low"),
			{"title": "Plan: store prices in cents", "tags": "plan", "file": demoPlanFile,
				"body": "Press c to comment on a line, then request changes to see a second round."},
		},
	}
}

func writeDemoProject(dir string) error {
	for name, text := range map[string]string{
		"refunds.go": `package shop

import "time"

// Refund pays an order back.
func (s *Shop) Refund(caller, id ID) error {
	order, err := s.orders.Get(id)
	if err != nil {
		return err
	}
	for s.provider.Refund(order) != nil {
		time.Sleep(time.Second)
	}
	return nil
}
`,
		demoPlanFile: demoPlan,
		"orders.sql": `CREATE TABLE orders (
  id      bigint PRIMARY KEY,
  user_id bigint NOT NULL,
  total   real   NOT NULL
);
`,
	} {
		if err := state.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			return err
		}
	}
	return nil
}

// demoStep is the script's reaction to one notice.
type demoStep struct {
	// activity is shown for a moment first.
	activity, message string
	// summary is said above the list. In the thread it would be a change, which holds the answer that is on its way.
	summary string
	// ends ends the thread, with status.
	ends   bool
	status string
}

func demoStepFor(n notice) demoStep {
	words := text.Clip(strings.TrimSpace(n.text))
	switch verb := state.Verb(n.verb); {
	case verb == state.VerbEliminated:
		return demoStep{summary: fmt.Sprintf("Dropping %s. I heard that at once, with no send. Now answer with a digit each, then s.", n.label)}
	case verb == state.VerbRecommended, verb == state.VerbAdded:
		return demoStep{summary: fmt.Sprintf("Noted: %s. Its number selects it.", n.label)}
	case verb == state.VerbSelected:
		return demoStep{activity: "Planning: " + n.label, message: "Going with " + n.label + ".", ends: true, status: "resolved"}
	case n.label == state.Approve:
		return demoStep{activity: "Carrying out the plan", message: "Done, or so the script says.", ends: true, status: "resolved"}
	case n.label == "Fix":
		return demoStep{activity: "Fixing " + n.thread, message: "Fixed, or so the script says.", ends: true, status: "resolved"}
	case n.label == "Later":
		return demoStep{message: "Kept for later.", ends: true, status: "deferred"}
	case n.label == "Skip":
		return demoStep{message: "Skipped.", ends: true, status: "resolved"}
	case verb == state.VerbResolved, verb == state.VerbDeferred:
		return demoStep{ends: true}
	case verb == state.VerbNoted:
		return demoStep{summary: fmt.Sprintf("The scripted agent got your note: “%s”", words)}
	case words != "":
		return demoStep{message: fmt.Sprintf("You wrote “%s”. A real agent would answer that; a script only knows the digits.", words)}
	}
	return demoStep{}
}

// The demo's plan is its sixth thread, and the only one that has rounds.
const (
	demoPlanThread = "T6"
	demoPlanFile   = "plan.md"
	demoRiskyStep  = "Backfill all 2.1 million orders in one transaction."
	demoSafeStep   = "Backfill the orders in batches of 5,000, pausing between them."
)

const demoPlan = `# Store prices in cents

Totals are floats today, so three items at 19.99 can come out one cent
wrong. This plan moves them to whole cents without downtime.

## Steps

1. Add a column cents to orders.
2. Write both columns for every new order.
3. ` + demoRiskyStep + `
4. Switch the readers to cents.
5. Drop the old column on the same day.

## Risks

Reports that read the old column will break.
`

// revisePlan deals with all that was sent on the plan, and reports whether that called for a round.
// It carries out what was struck and suggested, and always mends the risky step.
func (d *agent) revisePlan(ctx context.Context) (bool, error) {
	notices := lists.Where(d.heard, func(n notice) bool { return n.thread == demoPlanThread })
	if d.heard[0].thread != demoPlanThread {
		return false, nil
	}
	d.heard = slices.DeleteFunc(d.heard, func(n notice) bool { return n.thread == demoPlanThread })
	if i := slices.IndexFunc(notices, func(n notice) bool { return demoStepFor(n).ends }); i >= 0 {
		d.heard = slices.Insert(d.heard, 0, notices[i])
		return false, nil
	}
	lines := strings.Split(d.plan, "\n")
	untaken := len(lines) // Notices are in the order of the text, so going backwards keeps their numbers true.
	for _, n := range slices.Backward(notices) {
		if verb := state.Verb(n.verb); n.from > 0 && n.to <= untaken && (verb == state.VerbStruck || verb == state.VerbSuggested) {
			var instead []string
			if verb == state.VerbSuggested {
				instead = strings.Split(strings.TrimSuffix(n.text, "\n"), "\n")
			}
			lines, untaken = slices.Replace(lines, n.from-1, n.to, instead...), n.from-1
		}
	}
	d.plan = strings.Replace(strings.Join(lines, "\n"), demoRiskyStep, demoSafeStep, 1)
	if err := state.WriteFile(filepath.Join(d.dir, demoPlanFile), []byte(d.plan), 0o600); err != nil {
		return true, err
	}
	update := args{"id": demoPlanThread, "message": "Revised. Check what changed, then approve it."}
	if err := d.call(ctx, "update_threads", demoPlanThread+" revised", args{"threads": update}); err != nil || len(d.untouched) == 0 {
		return true, err
	}
	var replies []args
	for _, id := range d.untouched {
		replies = append(replies, args{"id": id, "reply": "I was told that I had left this untouched. A real agent would now mend it, or say why not."})
	}
	return true, d.call(ctx, "update_threads", demoPlanThread+" comments", args{"threads": args{"id": demoPlanThread, "comments": replies}})
}
