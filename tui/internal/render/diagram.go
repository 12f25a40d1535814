package render

import (
	"errors"
	"time"

	"github.com/yourcall-mcp/yourcall/state/body"
	"github.com/yourcall-mcp/yourcall/state/text"
	"github.com/yourcall-mcp/yourcall/tui/internal/diagram"
)

// diagramTime is for all the diagrams of one body. Each is bounded by itself.
const diagramTime = 400 * time.Millisecond

// diagram draws Mermaid, or else shows its source and says why.
func (p *page) diagram(source string) {
	drawing, err := p.layOut(source)
	if err != nil {
		p.remark(err.Error()+" ", " opens it in the browser.")
		p.source(source)
		return
	}
	first := p.next()
	for _, spans := range drawing.Lines {
		l := make(line, len(spans))
		for i, s := range spans {
			l[i] = span{Clean(s.Text), roleStyles[s.Role]}
		}
		p.add(l)
	}
	for _, n := range drawing.Nodes {
		if id := body.NodeAnchor(n.ID); id != "" {
			p.anchors = append(p.anchors, Anchor{ID: id, Label: Clean(text.OneLine(n.Label)), Line: first + n.Line})
		}
	}
}

func (p *page) layOut(source string) (*diagram.Drawing, error) {
	if p.drawingTime > diagramTime {
		return nil, errors.New("There are too many diagrams to draw this one.")
	}
	defer func(start time.Time) { p.drawingTime += time.Since(start) }(time.Now())
	return diagram.Draw(source, diagram.Options{Width: p.room(), Marks: p.Marks})
}

var roleStyles = map[diagram.Role]style{
	diagram.RoleLine:        {fg: Muted},
	diagram.RoleBorder:      {fg: Blue},
	diagram.RoleFrame:       {fg: Faint},
	diagram.RoleEdgeLabel:   {fg: Teal},
	diagram.RoleTitle:       {bold: true},
	diagram.RoleLive:        {fg: Accent, bold: true},
	diagram.RoleExplored:    {fg: Accent, bold: true},
	diagram.RoleRecommended: {fg: Yellow, bold: true},
	diagram.RoleEliminated:  {fg: Red},
	diagram.RoleSelected:    {fg: Green, bold: true},
}
