package state

import (
	"slices"
	"strings"
)

// OwnOption is an option that the person has staged. Until it is sent, it is chosen by its label, like a quick reply.
type OwnOption struct {
	Label       string `json:"label"`
	Description string `json:"description,omitempty"`

	unknown
}

// Offering returns the thread with the options that d stages as its last choices. The draft may be nil.
func (t *Thread) Offering(d *Draft) *Thread {
	if d == nil || len(d.Options) == 0 {
		return t
	}
	with := *t
	with.QuickReplies = slices.Concat(t.QuickReplies, mapped(d.Options, func(o OwnOption) string { return o.Label }))
	return &with
}

// AddOption stages the person's own option or, with Off, takes it away again.
type AddOption struct {
	Thread             ThreadID
	Label, Description string
	Off                bool
	Seen               int
}

func (add AddOption) do(a *acting) error {
	var in input
	own := OwnOption{Label: in.line("The label", add.Label), Description: in.text("The description", add.Description)}
	if in.err != nil {
		return in.err
	}
	if add.Off {
		return a.stageThread(add.Thread, 0, func(t *Thread, d *Draft) error {
			d.Options = slices.DeleteFunc(slices.Clone(d.Options), func(o OwnOption) bool { return o.Label == own.Label })
			d.Choices = t.Offering(d).stillOpen(d.Choices)
			return nil
		})
	}
	a.clearJottings(LabelKey(add.Thread), DescriptionKey(add.Thread))
	return a.stageThread(add.Thread, add.Seen, func(t *Thread, d *Draft) error {
		if t.OfTurns() {
			return refused("%s is an agent's turn, which has no options. Write a reply.", t.ID)
		}
		if slices.ContainsFunc(t.Offering(d).QuickReplies, func(reply string) bool { return strings.EqualFold(reply, own.Label) }) {
			return refused("'%s' is a choice on %s already.", own.Label, t.ID)
		}
		d.Options = append(slices.Clip(d.Options), own)
		return t.checkOwnOption(own.Label)
	})
}

func (t *Thread) checkOwnOption(label string) error {
	if label == "" {
		return invalid("A new option needs a label.")
	}
	if same := t.labelled(label); same != nil && same.Status != Eliminated {
		return refused("%s is already called '%s'.", same.ID, same.Label)
	}
	return t.checkUndecided()
}

// sendOptions adds d's options to t, and returns d with their ids in place of their labels.
func (a *acting) sendOptions(t *Thread, d *Draft) (*Draft, error) {
	d = d.clone()
	d.Choices = slices.Clone(d.Choices)
	for _, own := range d.Options {
		o := t.labelled(own.Label) // The agent may have had the same idea since.
		if o == nil || o.Status == Eliminated {
			err := t.checkUndecided()
			if err == nil {
				o, err = t.addOption(Option{Label: own.Label, Description: own.Description}, PersonSide)
			}
			if err != nil {
				return nil, err
			}
			o.Feedback = a.record(t.recipients(), Feedback{Verb: VerbAdded, Thread: t.ID, Option: o.ID, Label: o.Label, Text: o.Description, Sent: true})
		}
		if i := slices.Index(d.Choices, own.Label); i >= 0 {
			d.Choices[i] = string(o.ID)
		}
	}
	d.Options = nil
	return d, nil
}
