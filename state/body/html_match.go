package body

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// MatchElements finds a page's elements again in a later version. It returns the new number of
// each by its old one, and leaves out those that are gone. Lines would not do: a whole page may be one.
func MatchElements(before, after *Page) map[int]int {
	m := matching{before: before, after: after, partner: map[*html.Node]*html.Node{before.Root: after.Root, after.Root: before.Root}}
	// Elements that can be told from all others come first, by the surest sign.
	m.pairUnique(func(n *html.Node) string { return AttributeOf(n, "id") })
	m.pairUnique(func(n *html.Node) string { return withText(startTag(n), n) })
	m.pairUnique(func(n *html.Node) string { return withText(n.Data, n) })
	m.pairUnique(func(n *html.Node) string {
		if len(childElements(n)) > 0 {
			return ""
		}
		return visibleText(n) // A button may have become a link.
	})
	m.pairAncestors()
	m.pairChildren(before.Root)
	for _, n := range before.elements {
		m.pairChildren(n)
	}
	numbers := make(map[*html.Node]int, len(after.elements))
	for i, n := range after.elements {
		numbers[n] = i + 1
	}
	matches := map[int]int{}
	for i, n := range before.elements {
		if partner := m.partner[n]; partner != nil {
			matches[i+1] = numbers[partner]
		}
	}
	return matches
}

// Moved reports whether an element, which [MatchElements] found again, stands in another
// place. One that was only pushed along by another, or put in a wrapper, has not moved.
func Moved(before, after *Page, matches map[int]int, element int) bool {
	later, earlier := map[*html.Node]*html.Node{}, map[*html.Node]*html.Node{}
	for was, is := range matches {
		later[before.Element(was)] = after.Element(is)
		earlier[after.Element(is)] = before.Element(was)
	}
	old := before.Element(element)
	now := later[old]
	if now == nil {
		return false
	}
	outside := func(n, parent *html.Node) bool {
		return parent != nil && !slices.Contains(slices.Collect(n.Ancestors()), parent)
	}
	if outside(now, later[old.Parent]) || outside(old, earlier[now.Parent]) {
		return true
	}
	// order has the new numbers of the element and its siblings, in their old order.
	var order []int
	for i, n := range before.elements {
		if n.Parent == old.Parent && later[n] != nil && later[n].Parent == now.Parent {
			order = append(order, matches[i+1])
		}
	}
	passed := overtaken(order, slices.Index(order, matches[element]))
	return len(passed) > 0 && len(passed) >= len(overtaken(order, passed[0]))
}

// overtaken returns the places of the numbers that are out of order with the one at a place.
func overtaken(order []int, at int) (places []int) {
	for i, number := range order {
		if (i < at) != (number < order[at]) {
			places = append(places, i)
		}
	}
	return places
}

type matching struct {
	before, after *Page
	// partner leads from either page to the other.
	partner map[*html.Node]*html.Node
}

func (m *matching) pair(old, now *html.Node) { m.partner[old], m.partner[now] = now, old }

func startTag(n *html.Node) string { return fmt.Sprint(n.Data, n.Attr) }

func withText(key string, n *html.Node) string {
	if words := visibleText(n); words != "" {
		return key + " " + words
	}
	return ""
}

func childElements(n *html.Node) []*html.Node {
	return slices.DeleteFunc(slices.Collect(n.ChildNodes()), func(child *html.Node) bool { return child.Type != html.ElementNode })
}

// pairUnique pairs the elements whose key no other of their page has. An empty key says nothing.
func (m *matching) pairUnique(keyOf func(*html.Node) string) {
	unique := func(h *Page) map[string]*html.Node {
		byKey := map[string]*html.Node{"": nil}
		for _, n := range h.elements {
			key := keyOf(n)
			if _, taken := byKey[key]; taken {
				n = nil
			}
			byKey[key] = n
		}
		return byKey
	}
	later := unique(m.after)
	for key, old := range unique(m.before) {
		if now := later[key]; old != nil && now != nil && m.partner[old] == nil && m.partner[now] == nil {
			m.pair(old, now)
		}
	}
}

// pairAncestors pairs what holds paired elements. A wrapper may have been put in between.
func (m *matching) pairAncestors() {
	for _, old := range slices.Backward(m.before.elements) {
		for _, child := range childElements(old) {
			if m.partner[old] != nil || m.partner[child] == nil {
				continue
			}
			var alike *html.Node
			for now := m.partner[child].Parent; m.partner[now] == nil; now = now.Parent {
				if startTag(now) == startTag(old) {
					alike = now
					break
				}
				if alike == nil && now.Data == old.Data {
					alike = now
				}
			}
			if alike != nil {
				m.pair(old, alike)
			}
		}
	}
}

// pairChildren pairs the children that are left in an element and in its partner.
func (m *matching) pairChildren(parent *html.Node) {
	if m.partner[parent] == nil {
		return
	}
	earlier, later := childElements(parent), childElements(m.partner[parent])
	m.pairInOrder(earlier, later, func(n *html.Node) string { return startTag(n) + visibleText(n) })
	m.pairByWords(earlier, later)
	m.pairInOrder(earlier, later, startTag)
	m.pairInOrder(earlier, later, kindOf)
}

// unpaired returns those of the elements that have no partner yet.
func (m *matching) unpaired(elements []*html.Node) []*html.Node {
	return slices.DeleteFunc(slices.Clone(elements), func(n *html.Node) bool { return m.partner[n] != nil })
}

func (m *matching) pairInOrder(earlier, later []*html.Node, keyOf func(*html.Node) string) {
	left := map[string][]*html.Node{}
	for _, now := range m.unpaired(later) {
		left[keyOf(now)] = append(left[keyOf(now)], now)
	}
	for _, old := range m.unpaired(earlier) {
		if key := keyOf(old); len(left[key]) > 0 {
			m.pair(old, left[key][0])
			left[key] = left[key][1:]
		}
	}
}

// pairByWords pairs elements that have the same words, or are of one kind and share a third of them, the most alike first.
func (m *matching) pairByWords(earlier, later []*html.Node) {
	const mostPairs = 400
	earlier, later = m.unpaired(earlier), m.unpaired(later)
	if len(earlier)*len(later) > mostPairs {
		return
	}
	type candidate struct {
		old, now *html.Node
		shared   float64
	}
	var candidates []candidate
	for _, old := range earlier {
		for _, now := range later {
			if shared := sharedWords(old, now); shared == 1 || kindOf(old) == kindOf(now) && shared >= 1.0/3 {
				candidates = append(candidates, candidate{old, now, shared})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.shared, a.shared) })
	for _, c := range candidates {
		if m.partner[c.old] == nil && m.partner[c.now] == nil {
			m.pair(c.old, c.now)
		}
	}
}

// sharedWords returns the share of the wordier element's words that the other has too.
func sharedWords(a, b *html.Node) float64 {
	one, other := strings.Fields(strings.ToLower(visibleText(a))), strings.Fields(strings.ToLower(visibleText(b)))
	most := max(len(one), len(other), 1)
	return float64(len(slices.DeleteFunc(one, func(word string) bool { return !slices.Contains(other, word) }))) / float64(most)
}
