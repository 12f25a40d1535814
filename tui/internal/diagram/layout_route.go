package diagram

import (
	"cmp"
	"slices"

	"github.com/yourcall-mcp/yourcall/state/mermaid"
)

// jog is a segment's sidestep in a channel, on a track that it shares with no jog near it.
type jog struct {
	from, to, track int
	segment         *segment
}

// route finds the jogs of every channel, and with them the layers' positions along.
func (l *layout) route() {
	for _, layer := range l.layers {
		l.routeChannel(layer)
	}
	l.stack()
	if !l.horizontal {
		return
	}
	for _, group := range l.groups {
		if _, ok := l.titleStart(group); !ok {
			wall := l.walls[group][0][0]
			inner := l.layers[slices.Index(l.layers, wall.layer)+1]
			inner.depth = max(inner.depth, titleRoom(wall.text))
			l.stack()
		}
	}
}

func (l *layout) routeChannel(layer *layer) {
	var waiting, done []*jog
	taken := map[int]bool{}
	for _, it := range layer.items {
		for _, s := range it.down {
			from, to := l.across(s.from), l.across(s.to)
			taken[from], taken[to], s.jogs = true, true, nil
			if from != to {
				s.jogs = []*jog{{from: from, to: to, segment: s}}
				waiting = append(waiting, s.jogs[0])
			}
		}
	}
	// Of two jogs in the same direction, the one that is ahead turns first, or they would cross twice.
	slices.SortStableFunc(waiting, func(a, b *jog) int { return cmp.Compare(a.lead(), b.lead()) })
	leaving := map[int]bool{}
	for _, j := range waiting {
		leaving[j.from] = true
	}
	layer.tracks = 0
	for len(waiting) > 0 {
		// A jog must wait until the line that it turns into has been left.
		i := slices.IndexFunc(waiting, func(j *jog) bool { return !leaving[j.to] })
		var j *jog
		if i >= 0 {
			j = waiting[i]
			waiting = slices.Delete(waiting, i, i+1)
		} else {
			j = detour(waiting[0], taken)
		}
		delete(leaving, j.from)
		for _, other := range done {
			if l.near(j, other) {
				j.track = max(j.track, other.track+1)
			}
		}
		done, layer.tracks = append(done, j), max(layer.tracks, j.track+1)
	}
}

func (j *jog) lead() int {
	if j.to > j.from {
		return -j.from - 1
	}
	return j.from
}

func (l *layout) near(a, b *jog) bool {
	margin := 1
	if l.horizontal {
		margin = 0
	}
	return min(a.from, a.to) <= max(b.from, b.to)+margin && min(b.from, b.to) <= max(a.from, a.to)+margin
}

// detour breaks a ring of jogs that wait for each other: it splits off, and
// returns, a first step to a line that no one else uses.
func detour(j *jog, taken map[int]bool) *jog {
	middle := (j.from + j.to) / 2
	free := middle
	for d := 1; taken[free] || free < 0; d++ {
		if free = middle + (d+1)/2; d%2 == 0 {
			free = middle - d/2
		}
	}
	first := &jog{from: j.from, to: free, segment: j.segment}
	taken[free], j.from = true, free
	j.segment.jogs = slices.Insert(j.segment.jogs, len(j.segment.jogs)-1, first)
	return first
}

// endLength is the number of cells along that an end's tip and text take.
func (l *layout) endLength(e mermaid.End) (n int) {
	if e.Tip != mermaid.NoTip {
		n++
	}
	if e.Text != "" && l.horizontal {
		return n + textWidth(e.Text) + 1
	}
	return n + min(len(e.Text), 1)
}

// stack positions the layers along, with channels as short as their contents allow.
func (l *layout) stack() {
	at := 0
	for i, layer := range l.layers {
		layer.start = at
		for _, it := range layer.items {
			it.start = at
			if it.kind == labelItem || it.kind == boxItem && (l.horizontal || it.depth == 1) {
				it.start += (layer.depth - it.depth) / 2
			}
		}
		if at += layer.depth; i+1 < len(l.layers) {
			at += l.channel(layer, l.layers[i+1])
		}
	}
}

// channel returns the length of the channel between two layers: the upper ends, the tracks, the lower ends.
func (l *layout) channel(upper, lower *layer) int {
	head, foot, line := 0, 0, 0
	for _, it := range upper.items {
		for _, s := range it.down {
			a, b := s.upperEnd, s.lowerEnd
			head, foot = max(head, l.endLength(a)), max(foot, l.endLength(b))
			// Some line must show between two ends, beside a cardinality, and where the stroke has a meaning.
			if a.Tip != mermaid.NoTip && b.Tip != mermaid.NoTip || a.Text+b.Text != "" ||
				s.route != nil && s.route.edge.Stroke != mermaid.Solid && s.lower.kind != lineItem {
				line = 1
			}
		}
	}
	upper.firstTrack = upper.start + upper.depth + head
	if l.horizontal {
		upper.firstTrack++
		if upper.slot == boxSlot && lower.slot == boxSlot {
			line = 2
		}
		return head + max(2*upper.tracks+1, line) + foot
	}
	length := head + max(upper.tracks, line) + foot
	if upper.opens() && (lower.opens() || lower.slot == boxSlot) || lower.closes() && (upper.closes() || upper.slot == boxSlot) {
		return length
	}
	return max(length, 1)
}

func (l *layout) trackAt(j *jog) int {
	if l.horizontal {
		return j.segment.upper.layer.firstTrack + 2*j.track
	}
	return j.segment.upper.layer.firstTrack + j.track
}

// titleStart returns the column of a group's title: in the first stretch of the
// frame's top that is long enough and that no edge crosses.
func (l *layout) titleStart(group *node) (int, bool) {
	first, last := l.walls[group][0][0], l.walls[group][1][0]
	var stops []int
	if l.horizontal {
		stops = []int{first.start, last.start}
		for wall := first; wall != last; wall = wall.down[0].lower {
			for _, it := range wall.layer.items {
				for _, s := range it.down {
					for _, j := range s.jogs {
						if min(j.from, j.to) < wall.at+len(first.text) && wall.at <= max(j.from, j.to) {
							stops = append(stops, l.trackAt(j))
						}
					}
				}
			}
		}
		slices.Sort(stops)
	} else {
		for _, it := range first.layer.items[first.pos : first.pos+first.span] {
			stops = append(stops, it.at)
		}
	}
	for i := range len(stops) - 1 {
		if stops[i+1]-stops[i] >= titleRoom(first.text) {
			return stops[i] + 3, true
		}
	}
	return 0, false
}
