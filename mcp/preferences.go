package mcp

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/text"
)

var scopeField = field{name: "scope", kind: str, enum: []string{"global", "project"}, about: "Default global; project overrides it"}

func preferenceFields() []field {
	return []field{
		{name: "uiux_level", kind: str},
		{name: "uiux_style", kind: str},
		{name: "questioning_style", kind: str},
	}
}

const suggestedPreferences = `All are free text, and "" clears one. uiux_level: never_before, amateur, intermediate or expert. ` +
	"uiux_style: the look for mock-ups. questioning_style: autonomous_review (draft it all, ask once) or collaborative_stepwise (a question at a time)."

func preferences() tool {
	return tool{
		name:   "preferences",
		about:  "Store how the user likes to work, so that they are asked only once; with no value, read it. " + suggestedPreferences,
		fields: append([]field{scopeField}, preferenceFields()...),
		run: func(c *call) (reply, error) {
			list, saved, err := c.setPreferences(c.agent.Current().Project)
			r := reply{text: "Preferences:\n" + describePreferences(list), briefs: true}
			if saved {
				r.text = "Saved. " + r.text
			}
			return r, err
		},
	}
}

// setPreferences stores those that the call gives, and returns all as they then hold in project.
func (c *call) setPreferences(project string) (list []state.Preference, saved bool, err error) {
	values := map[string]string{}
	for _, f := range preferenceFields() {
		if c.args.has(f.name) {
			values[f.name] = c.args.text(f.name)
		}
	}
	if len(values) > 0 {
		if err := c.Store.SetPreferences(cmp.Or(state.Scope(c.args.text("scope")), state.GlobalScope), project, values); err != nil {
			return nil, false, err
		}
	}
	if list, err = c.Store.Preferences(project); err != nil && len(values) > 0 {
		err = fmt.Errorf("That is saved, but %w", err)
	}
	return list, len(values) > 0, err
}

func describePreferences(list []state.Preference) string {
	lines := make([]string, len(list))
	for i, p := range list {
		switch {
		case p.Value == "":
			lines[i] = p.Name + ": not set"
		case p.Value == line(p.Value) && !strings.Contains(p.Value, "["):
			lines[i] = fmt.Sprintf("%s: %s (%s)", p.Name, p.Value, p.Source)
		default:
			lines[i] = fmt.Sprintf("%s (%s):\n%s", p.Name, p.Source, quote(p.Value))
		}
	}
	return strings.Join(lines, "\n")
}

// briefing gives the preferences that are set, or "" if none is.
func (h *host) briefing() string {
	list, err := h.Store.Preferences(h.agent.Current().Project)
	said := describePreferences(slices.DeleteFunc(list, func(p state.Preference) bool { return p.Value == "" }))
	if said != "" {
		said = "The user's preferences:\n" + said
	}
	if err != nil {
		said = text.JoinLines(said, "Warning: "+line(err.Error()))
	}
	return said
}

// brief adds the preferences and the rules to the agent's first result that has room for
// them, and reports whether r has them.
func (c *call) brief(r *reply) bool {
	if c.briefed.Load() {
		return true
	}
	said := r.text
	if !r.briefs {
		said = text.JoinLines(said, c.briefing())
	}
	if !r.listsRules {
		said = text.JoinLines(said, c.rules())
	}
	if c.size(said)+len(encode(r.data)) > maxAnswer {
		return false
	}
	r.text = said
	return true
}
