package tui

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yourcall-mcp/yourcall/tui/internal/mode"
)

// everyMode returns the bindings that are in force in each mode, by the keys that lead there.
func everyMode(t *testing.T) map[string][]mode.Binding {
	all := map[string][]mode.Binding{}
	for _, keys := range []string{"", "c", "cf", "c/", "1s", "e", "a", "x", "A", "/", "p", "v", "D", "D/"} {
		d := newFixture(t, design(), finding("Other")).keys(keys)
		shared, own := d.bindings(d.resting.onScreen)
		all[keys] = slices.Concat(shared, own, d.terminalKeys())
	}
	return all
}

func TestNoKeyIsBoundTwice(t *testing.T) {
	for in, table := range everyMode(t) {
		taken := map[string]string{}
		for _, b := range table {
			// An undocumented row may stand before another, and take its key while it is enabled.
			if b.Disabled != "" && b.Help == "" {
				continue
			}
			for key := range strings.FieldsSeq(b.Keys + " " + b.BackKeys) {
				if taken[key] != "" {
					t.Errorf("after %q, %s is both %s and %s", in, key, taken[key], b.Name)
				}
				taken[key] = b.Name
			}
		}
	}
}

func TestANameHasOneFirstKeyInEveryMode(t *testing.T) {
	first := map[string]string{}
	for _, table := range everyMode(t) {
		for _, b := range table {
			for _, named := range [][2]string{{b.Name, b.Keys}, {b.BackName, b.BackKeys}} {
				name, keys := named[0], strings.Fields(named[1])
				if len(keys) == 0 {
					continue
				}
				if first[name] = cmp.Or(first[name], keys[0]); first[name] != keys[0] || !regexp.MustCompile(`^[a-z_]+$`).MatchString(name) {
					t.Errorf("%q is %s here, and %s elsewhere", name, keys[0], first[name])
				}
			}
		}
	}
}

func TestADisabledKeyIsNotInTheFooterAndSaysWhy(t *testing.T) {
	d := newFixture(t, findings(2)...).resize(200, 30).seesNo("x eliminate").seesNo("K keep")
	d.keys("x").sees("T1 has no options.").keys("K").sees("nothing to keep").keys("f").sees("T1 has no location.")
	d.keys("cX").sees("no unsent comment").seesNo("X drop")
	newFixture(t, design()).resize(200, 30).sees("x eliminate")
}
