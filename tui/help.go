package tui

import (
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/present"
	"github.com/yourcall-mcp/yourcall/tui/internal/decisions"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
	"github.com/yourcall-mcp/yourcall/tui/internal/mode"
	"github.com/yourcall-mcp/yourcall/tui/internal/page"
	"github.com/yourcall-mcp/yourcall/tui/internal/pager"
	"github.com/yourcall-mcp/yourcall/tui/internal/send"
)

// keyGroup is a heading of the help and of the docs, and its bindings.
type keyGroup struct {
	name string
	keys []mode.Binding
}

// keyTable returns the bindings of the modes that have rows in the help.
func (s *resting) keyTable() []keyGroup {
	const everywhere = ^scope(0)
	t := s.onScreen()
	writing := s.note()
	writing.ToNextField = mode.Steps{}
	return []keyGroup{
		{"Answer", bindings(everywhere, s.answerKeys(inList, t))},
		{"Read", bindings(everywhere, s.readKeys(inList, t))},
		{"Move", bindings(everywhere, s.moveKeys(inList, t))},
		{"With the cursor in the text", s.reader.TextKeys()},
		{"In the tree of files", s.reader.TreeKeys()},
		{"While writing", writing.Keys()},
		{"On the send screen", send.New(s.Context).Keys()},
		{"In the decisions", decisions.New(s.editors, s.options.Store).Keys()},
	}
}

// help is the key for that. The shell knows which keys apply.
type help struct{}

// openHelp shows those of the bindings in force that are worth the footer, however wide, a few more, and the marks of the list. All the rest is its next page.
func (s *resting) openHelp(inForce []mode.Binding) mode.Action {
	groups := s.keyTable()
	var now []mode.Binding
	for _, b := range inForce {
		basic := slices.Contains([]string{"down", "defer", "note", "ask", "quit"}, b.Name)
		if b.Disabled == nil && (b.Hint != "" && b.Name != "help" || basic && b.Help != "") {
			now = append(now, b)
		}
	}
	teammates, shown := present.Teammates(s.All()), s.list.Marks()
	return pager.Open(s.Context, nil,
		pager.View{Title: "Keys", Write: func(p *page.Page) { writeHelp(p, []keyGroup{{"", now}}, shown, true) }},
		pager.View{Title: "All keys", Write: func(p *page.Page) {
			writeHelp(p, groups, present.Marks(), teammates)
			p.Add("", "", p.Bold("After a send"))
			for d := state.Saved; d <= state.Confirmed; d++ {
				word, meaning := present.Delivery(d)
				writeHelpRow(p, p.Dim(word), meaning)
			}
		}})
}

func writeHelp(p *page.Page, groups []keyGroup, marks []present.Mark, teammates bool) {
	for _, g := range groups {
		if g.name != "" {
			p.Add("", "", p.Bold(g.name))
		}
		for _, b := range g.keys {
			switch label := strings.Join(b.Labels(p.Keys()), " "); {
			case g.name == "" && b.Help == "":
				writeHelpRow(p, p.Accent(label), b.Hint)
			case b.Help != "" && (teammates || !b.Teammates):
				writeHelpRow(p, p.Accent(label), p.Keys().Sprintf(b.Help))
			}
		}
	}
	if len(marks) > 0 {
		p.Add("", "", p.Bold("Marks"))
	}
	for _, mark := range marks {
		writeHelpRow(p, p.Glyph(mark), mark.Meaning())
	}
}

func writeHelpRow(p *page.Page, label, help string) {
	column := look.Clamp(p.Width/6, 8, 16)
	if look.Width(label) >= column {
		p.Add("", label)
		label = ""
	}
	p.Hanging(look.Pad(label, column), help, look.Plain)
}
