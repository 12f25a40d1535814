package state

import (
	"fmt"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/body"
)

// formatFor returns the format to store for a text that an agent has just given. Agents forget to say that a mock-up is HTML.
func (in *input) formatFor(content string, given, old Format) Format {
	if given == "" && old == "" && body.LooksLikeHTML(content) {
		return HTML
	}
	return in.format(given, old)
}

// droppedFromMockups says what the browser leaves out of each of t's mock-ups that old, which may be nil, lacked.
func droppedFromMockups(old, t *Thread) (warnings []string) {
	var losses []string
	whose := map[string][]string{} // Options often lose the same.
	for _, name := range t.rewrittenSince(old, t.mockups()) {
		content, _ := t.written(name)
		owner, dropped := string(t.ID), body.Dropped(content)
		if _, n := splitSourceName(name); n > 0 {
			owner = string(t.Options[n-1].ID)
		}
		if dropped != "" && whose[dropped] == nil {
			losses = append(losses, dropped)
		}
		whose[dropped] = append(whose[dropped], owner)
	}
	for _, dropped := range losses {
		warnings = append(warnings, fmt.Sprintf("Dropped from the mock-up of %s: %s.", strings.Join(whose[dropped], " and "), dropped))
	}
	return warnings
}

// earlierMockups returns, by their names, the mock-ups that the agent has revised, as they were before:
// at the revision known, if there is one, or else when the person last answered, or else last of all.
func (ts *Texts) earlierMockups(snap *Snapshot, t, known *Thread) map[string]*Source {
	if len(t.mockups()) == 0 {
		return nil
	}
	if known != nil {
		return ts.revisedMockups(known, t)
	}
	const furthest = 50
	var earlier map[string]*Source
	answered := t.Answered()
	for rev := t.Rev - 1; rev > max(0, t.Rev-furthest); rev-- {
		old := ts.revision(snap.Session, t, rev)
		if old == nil {
			continue
		}
		if old.Updated.Before(answered) {
			break
		}
		if earlier = ts.revisedMockups(old, t); answered.IsZero() && len(earlier) > 0 {
			break
		}
	}
	return earlier
}

func (ts *Texts) revisedMockups(old, t *Thread) map[string]*Source {
	earlier := map[string]*Source{}
	for _, name := range t.rewrittenSince(old, t.mockups()) {
		if before, format := old.writtenVersion(name); format == HTML && before != "" {
			earlier[name] = ts.newSource(Source{In: name, Text: before, Format: HTML})
		}
	}
	return earlier
}
