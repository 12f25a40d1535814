package mermaid

import "slices"

// scopes is the stack of what is open: groups, and last perhaps the class or the entity whose body is being read.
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
func (g *graph) enter(group *Node) bool {
	if g.open.has(group) {
		return g.refuse(insideItself)
	}
	if group.Shape == Frame && len(g.open) >= MaxDepth {
		return g.refuse(tooDeep)
	}
	g.open = append(g.open, scope{group: group, line: g.line})
	return true
}

// leave closes the innermost group. Mermaid gives a node to the first subgraph to end that names it.
func (g *graph) leave() bool {
	last := len(g.open) - 1
	if last < 0 {
		return g.refuse(closesNothing)
	}
	for _, n := range g.open[last].named {
		if n.Parent == nil {
			n.Parent = g.open.group()
		}
	}
	g.open = g.open[:last]
	return true
}

// inBody reports whether the innermost scope is a class's or an entity's, and not a group's.
func (s scopes) inBody() bool { return len(s) > 0 && s.group().Shape != Frame }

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
