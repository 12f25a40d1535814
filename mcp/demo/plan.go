package demo

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
)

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
	notices := slices.DeleteFunc(slices.Clone(d.heard), func(n notice) bool { return n.thread != demoPlanThread })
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
