package state

import (
	"fmt"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/text"
)

// Choice is something that one key can answer with: an option or a quick reply.
type Choice struct {
	// Number is its key, from 1.
	Number int
	// Value is what drafts and messages hold: the option's id or the reply's text.
	Value string
	Label string
	// Option is nil for a quick reply.
	Option *Option
	// Open is whether it can be chosen. An option that is chosen after a selection corrects that one.
	Open bool
}

// Choices numbers the options first, then the quick replies.
func (t *Thread) Choices() []Choice {
	choices := make([]Choice, 0, len(t.Options)+len(t.QuickReplies))
	for i := range t.Options {
		o := &t.Options[i]
		open := t.AskedAgain == "" && o.Status != Eliminated && (o.Status != Selected || t.Multi)
		choices = append(choices, Choice{i + 1, string(o.ID), o.Label, o, open})
	}
	for _, reply := range t.QuickReplies {
		choices = append(choices, Choice{len(choices) + 1, reply, reply, nil, true})
	}
	return choices
}

// Label returns the words for a choice's value.
func (t *Thread) Label(value string) string {
	if o := t.Option(OptionID(value)); o != nil {
		return o.Label
	}
	return value
}

// choice finds a choice by its value, its label in any letter case or its
// number, in that order, and refuses one that is no longer open.
func (t *Thread) choice(ref string) (Choice, error) {
	ref = text.OneLine(ref)
	choices := t.Choices()
	for _, matches := range []func(Choice) bool{
		func(c Choice) bool { return c.Value == ref },
		func(c Choice) bool { return c.Open && strings.EqualFold(c.Label, ref) },
		func(c Choice) bool { return strings.EqualFold(c.Value, ref) || strings.EqualFold(c.Label, ref) },
		func(c Choice) bool { return c.Number == number(ref) },
	} {
		i := slices.IndexFunc(choices, matches)
		switch {
		case i < 0:
		case choices[i].Open:
			return choices[i], nil
		case t.AskedAgain != "":
			return Choice{}, refused("%s goes on as %s. Choose there.", t.ID, t.AskedAgain)
		case choices[i].Option.Status == Selected:
			return Choice{}, refused("'%s' is your answer on %s already.", choices[i].Label, t.ID)
		default:
			return Choice{}, t.canMove(choices[i].Option, Selected)
		}
	}
	if len(choices) == 0 {
		return Choice{}, invalid("%s has no choices. Reply with text.", t.ID)
	}
	valid := mapped(choices, func(c Choice) string { return fmt.Sprintf("%d '%s'", c.Number, clip(c.Label)) })
	return Choice{}, invalid("%s has no choice '%s'. Valid ones: %s.", t.ID, clip(ref), strings.Join(valid, ", "))
}

// stillOpen returns those of values that can be chosen now, each once and in the order given.
func (t *Thread) stillOpen(values []string) []string {
	var open []string
	choices := t.Choices()
	for _, value := range values {
		if slices.ContainsFunc(choices, func(c Choice) bool { return c.Open && c.Value == value }) && !slices.Contains(open, value) {
			open = append(open, value)
		}
	}
	return open
}
