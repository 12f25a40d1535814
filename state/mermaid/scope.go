package mermaid

import "slices"

// scopes is the stack of groups that are open.
type scopes []scope

type scope struct {
	group *Node
	line  int
	// named lists the nodes that were named in it.
	named []*Node
}

const (
	closesNothing = "nothing is open for it to close"
	tooDeep       = "it is nested too deeply"
	insideItself  = "a group cannot lie inside itself"
)

// enter opens a group in the present line.
func (g *graph) enter(open *scopes, group *Node) bool {
	if open.has(group) {
		return g.refuse(insideItself)
	}
	if len(*open) >= MaxDepth {
		return g.refuse(tooDeep)
	}
	*open = append(*open, scope{group: group, line: g.line})
	return true
}

// leave closes the innermost group. Mermaid gives a node to the first subgraph to end that names it.
func (g *graph) leave(open *scopes) bool {
	last := len(*open) - 1
	if last < 0 {
		return g.refuse(closesNothing)
	}
	for _, n := range (*open)[last].named {
		if n.Parent == nil {
			n.Parent = open.group()
		}
	}
	*open = (*open)[:last]
	return true
}

func (g *graph) allClosed(open scopes) error {
	if len(open) > 0 {
		return g.src.errorAt(open[len(open)-1].line, neverClosed)
	}
	return nil
}

func (s scopes) group() *Node {
	if len(s) == 0 {
		return nil
	}
	return s[len(s)-1].group
}

func (s scopes) has(n *Node) bool {
	return slices.ContainsFunc(s, func(open scope) bool { return open.group == n })
}

// name notes that the innermost subgraph names the node.
func (s scopes) name(n *Node) {
	if last := len(s) - 1; last >= 0 && !s.has(n) {
		s[last].named = append(s[last].named, n)
	}
}
