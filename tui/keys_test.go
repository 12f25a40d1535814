package tui

import (
	"slices"
	"testing"

	"github.com/yourcall-mcp/yourcall/state/keys"
	"github.com/yourcall-mcp/yourcall/tui/internal/mode"
)

// everyMode returns the bindings that are in force in each mode, by the keys that lead there.
func everyMode(t *testing.T) map[string][]mode.Binding {
	all := map[string][]mode.Binding{}
	for _, typed := range []string{"", "c", "cf", "c/", "1s", "e", "a", "x", "A", "/", "p", "v", "D", "D/", "?", "QWhy<enter>", "DaIs it?<enter>Yes<enter>any<enter>"} {
		d := newFixture(t, design(), finding("Other")).keys(typed)
		shared, own := d.bindings(d.resting.onScreen)
		all[typed] = slices.Concat(shared, own, d.terminalKeys())
	}
	return all
}

func TestNoKeyIsBoundTwice(t *testing.T) {
	for in, table := range everyMode(t) {
		taken := map[string]string{}
		for _, b := range table {
			// An undocumented row may stand before another, and take its key while it is enabled.
			if b.Disabled != nil && (b.Help == "" || b.Teammates) {
				continue
			}
			for _, name := range b.Names() {
				if len(keys.Map{}.Of(name)) == 0 {
					t.Errorf("after %q, %s is no binding's name", in, name)
				}
				for _, key := range (keys.Map{}).Of(name) {
					if taken[key] != "" {
						t.Errorf("after %q, %s is both %s and %s", in, key, taken[key], name)
					}
					taken[key] = name
				}
			}
		}
	}
}

// Package keys finds clashes by its own table of screens, which must know every pair that a mode has.
func TestTwoBindingsOfOneModeCannotBeGivenOneKey(t *testing.T) {
	for in, table := range everyMode(t) {
		var names []string
		for _, b := range table {
			names = append(names, b.Names()...)
		}
		for _, one := range names {
			for _, other := range names {
				if one < other && (keys.Map{one: {"f9"}, other: {"f9"}}).Clash(one) == nil {
					t.Errorf("after %q, %s and %s could have the same key", in, one, other)
				}
			}
		}
	}
}

func TestTheFooterTheHelpAndTheNoticesFollowTheBindings(t *testing.T) {
	d := newFixture(t, findings(2)...)
	d.Keys = keys.Map{"send": {"σ", "ctrl+s"}, "reply": {"ε"}, "down": {"ы"}}
	d.start(*d.Options).resize(80, 30).sees("σ send", "ε reply").seesNo("s send")
	d.keys("?").sees("σ Ctrl-s").keys("<esc>").keys("s").sees(`"s" is no key here`, "Press ε to write")
	d.keys("ы").sees("▸● T2").keys("εσ ы<enter>").keys("σ").sees("SEND", "σ send").told("").keys("σ").told("T2 replied σ ы")
	d.keys("1").keys("<ctrl+s>").told("T2 replied σ ы; T1 replied Fix")
}

func TestTheHelpOpensOnWhatAppliesNow(t *testing.T) {
	d := newFixture(t, review30(t)...).resize(60, 26).keys("1?")
	d.sees("write a reply", "needs you", "staged: saved", "? all keys").seesNo("eliminate").seesNo("◌").seesNo("lines Space")
	d.resize(200, 200).keys("?").sees("eliminate", "deferred", "confirmed").seesNo("teammate").seesNo("automatic")
	d.keys("?").sees("NEEDS YOUR ATTENTION")
}

func TestADisabledKeyIsNotInTheFooterAndSaysWhy(t *testing.T) {
	d := newFixture(t, findings(2)...).resize(200, 30).seesNo("x eliminate").seesNo("K keep")
	d.keys("x").sees("T1 has no options.").keys("K").sees("has not changed").keys("f").sees("T1 has no location.")
	d.keys("cX").sees("no staged comment").seesNo("X discard")
	newFixture(t, design()).resize(200, 30).sees("x eliminate")
}
