package state

import (
	"fmt"
	"strings"
)

// OptionStatus is where an option stands.
type OptionStatus string

// An option starts live. Eliminated and selected are final.
const (
	Live        OptionStatus = "live"
	Explored    OptionStatus = "explored"
	Recommended OptionStatus = "recommended"
	Eliminated  OptionStatus = "eliminated"
	Selected    OptionStatus = "selected"
)

var optionStatuses = []OptionStatus{Live, Explored, Recommended, Eliminated, Selected}

// Option is one of the ways to decide a thread. Its id never shifts.
type Option struct {
	ID          OptionID `json:"id"`
	Label       string   `json:"label"`
	Description string   `json:"description,omitempty"`
	Pros        []string `json:"pros,omitempty"`
	Cons        []string `json:"cons,omitempty"`
	Body        string   `json:"body,omitempty"`
	Format      Format   `json:"format,omitempty"`
	// Node ties the option to a node of the thread's diagram.
	Node    string `json:"node,omitempty"`
	AddedBy Side   `json:"added_by,omitempty"`

	Status OptionStatus `json:"status"`
	// By and Reason say who set the status, and why.
	By     Side   `json:"by,omitempty"`
	Reason string `json:"reason,omitempty"`
	// Feedback numbers the records of the person's last move; see [Session.Delivery].
	Feedback []int `json:"feedback,omitempty"`

	unknown
}

func (o *Option) final() bool { return o.Status == Eliminated || o.Status == Selected }

// fresh returns the option as it would be if it had just been proposed.
func (o *Option) fresh() Option {
	c := *o
	c.Status, c.By, c.Reason, c.Feedback = Live, "", "", nil
	return c
}

// Converged reports whether an option has been selected, which fixes them all.
func (t *Thread) Converged() bool { return t.optionWith(Selected) != nil }

// Recommendation returns the thread's one recommended option, or nil.
func (t *Thread) Recommendation() *Option { return t.optionWith(Recommended) }

func (t *Thread) optionWith(status OptionStatus) *Option {
	return firstWhere(t.Options, func(o Option) bool { return o.Status == status })
}

// Option returns the option with that id, or nil.
func (t *Thread) Option(id OptionID) *Option {
	return firstWhere(t.Options, func(o Option) bool { return o.ID == id })
}

// labelled returns the newest option with that label in any letter case, or nil.
// The newest, because an eliminated option may have been brought back.
func (t *Thread) labelled(label string) *Option {
	if i := lastIndex(t.Options, func(o Option) bool { return strings.EqualFold(o.Label, label) }); i >= 0 {
		return &t.Options[i]
	}
	return nil
}

func (t *Thread) unknownOption(ref string) error {
	if len(t.Options) == 0 {
		return notFound("There is no option %s: %s has no options.", clip(ref), t.ID)
	}
	valid := mapped(t.Options, func(o Option) string { return fmt.Sprintf("%s '%s'", o.ID, clip(o.Label)) })
	return notFound("There is no option %s. Valid ones: %s.", clip(ref), strings.Join(valid, ", "))
}

func (t *Thread) checkNotConverged() error {
	if o := t.optionWith(Selected); o != nil {
		return refused("%s has converged on %s '%s', so its options are fixed. Ask again in a new thread.", t.ID, o.ID, o.Label)
	}
	return nil
}

// canMove is the transition table.
func (t *Thread) canMove(o *Option, to OptionStatus) error {
	switch {
	case o.Status == to:
		return nil
	case o.Status == Eliminated:
		return refused("%s '%s' is eliminated, which is final. Add a new option instead.", o.ID, o.Label)
	case t.Converged():
		return t.checkNotConverged()
	case to == Live:
		return refused("%s '%s' is %s, and cannot go back to live. Use explored.", o.ID, o.Label, o.Status)
	}
	return nil
}

// move gives the options one status. They move together because a selection
// fixes the rest, and a multi thread takes several.
func (t *Thread) move(to OptionStatus, by Side, reason string, options ...*Option) error {
	// Check first: a refused move must leave the old recommendation as it is.
	for _, o := range options {
		if err := t.canMove(o, to); err != nil {
			return err
		}
	}
	if to == Selected && len(options) > 1 && !t.Multi {
		return refused("%s takes one selection, not %d. Choose one.", t.ID, len(options))
	}
	for _, o := range options {
		if o.Status == to {
			continue
		}
		if old := t.Recommendation(); old != nil && to == Recommended {
			old.Status, old.By, old.Reason, old.Feedback = Explored, by, "", nil
		}
		o.Status, o.By, o.Reason, o.Feedback = to, by, reason, nil
	}
	return nil
}

// addOption appends o as a live option.
func (t *Thread) addOption(o Option, by Side) (*Option, error) {
	if err := t.checkNotConverged(); err != nil {
		return nil, err
	}
	if o.Label == "" {
		return nil, invalid("A new option needs a label.")
	}
	if len(t.Options) >= maxList {
		return nil, tooLarge("A thread has at most %d options. Put further ones in another thread.", maxList)
	}
	o = o.fresh()
	o.ID, o.AddedBy = t.ID.Option(len(t.Options)+1), by
	t.Options = append(t.Options, o)
	return &t.Options[len(t.Options)-1], nil
}

// Verdict says where the option stands and who put it there, or "" while it is live.
func (o *Option) Verdict() string {
	switch {
	case o.Status == Live || o.Status == Explored:
		return ""
	case o.Status == Selected && o.By == AgentSide:
		return "Chosen, as recorded by the agent"
	}
	verb := map[OptionStatus]string{Recommended: "Recommended", Eliminated: "Eliminated", Selected: "Chosen"}[o.Status]
	return verb + map[Side]string{PersonSide: " by the user", AgentSide: " by the agent"}[o.By]
}
