package diagram

import (
	"slices"

	"github.com/yourcall-mcp/yourcall/state/mermaid"
)

// chart is a sequence diagram, laid out. The scene's paths are the messages.
type chart struct {
	scene
	lifelines []lifeline
	blocks    []*blockFrame
	feet      []box // the heads again, under a long diagram
}

// lifeline says, for each row from top on, whether the party is active.
type lifeline struct {
	x, top int
	active []bool
	// ends holds the rows in which the party is destroyed.
	ends []int
}

type blockFrame struct {
	left, right, top, bottom int
	dividers                 []int
	titles                   []caption // their columns count from left
}

// A diagram of more rows than this repeats its heads at the foot.
const longChart = 30

// rower goes through the events, and gives each its rows.
type rower struct {
	*columns
	chart
	y      int
	active []int
	gone   []bool
	open   []*blockFrame
	// spans holds, for each block that is still to open, the columns that its content takes.
	spans []*blockFrame
}

func layOutSequence(g *graph, width int) *chart {
	c := fitColumns(g, width)
	// A block's title wraps to the block's width, which is known only after a first pass.
	r := c.rows(c.rows(nil).blocks)
	return &r.chart
}

func (c *columns) rows(spans []*blockFrame) *rower {
	n := len(c.nodes)
	r := &rower{columns: c, active: make([]int, n), gone: make([]bool, n), spans: spans}
	r.lifelines = make([]lifeline, n)
	r.placeHeads()
	for i, e := range c.events {
		switch e.Kind {
		case mermaid.Message:
			r.message(e, c.events[i+1:])
		case mermaid.NoteOver, mermaid.NoteLeft, mermaid.NoteRight:
			r.note(e)
		case mermaid.Activate:
			r.active[e.from.index]++
		case mermaid.Deactivate:
			r.active[e.from.index] = max(r.active[e.from.index]-1, 0)
		case mermaid.Destroy:
			line := &r.lifelines[e.from.index]
			line.ends, r.gone[e.from.index], r.active[e.from.index] = append(line.ends, r.y), true, 0
			r.advance(1)
		case mermaid.BlockStart, mermaid.BlockPart, mermaid.BlockEnd:
			r.block(e)
		}
	}
	r.advance(1)
	if r.y > longChart {
		r.placeFeet()
	}
	r.size = point{c.width, r.y}
	for _, b := range r.blocks {
		r.size.x = max(r.size.x, b.right+1)
	}
	return r
}

// advance moves down, and draws out the lifelines that have begun.
func (r *rower) advance(rows int) {
	r.y += rows
	for i := range r.lifelines {
		r.extend(i, r.y)
	}
}

func (r *rower) extend(i, to int) {
	line := &r.lifelines[i]
	if r.gone[i] {
		to = line.ends[len(line.ends)-1] + 1
	}
	for line.top > 0 && line.top+len(line.active) < to {
		line.active = append(line.active, r.active[i] > 0)
	}
}

// head returns a party's box, with its top in row y.
func (r *rower) head(i, y int) box {
	b := r.heads[i]
	b.at = point{r.x[i] - b.size.x/2, y}
	return b
}

func (r *rower) begin(i, y int) box {
	b := r.head(i, y)
	r.boxes, r.lifelines[i] = append(r.boxes, b), lifeline{x: r.x[i], top: y + b.size.y}
	return b
}

// headRows returns the height of the row of heads that party i stands in, and how far down that row starts.
func (r *rower) headRows(i int) (offset, height int) {
	var heights [2]int
	row := func(i int) int {
		if r.staggered {
			return i % 2
		}
		return 0
	}
	for k, b := range r.heads {
		heights[row(k)] = max(heights[row(k)], b.size.y)
	}
	return row(i) * heights[0], heights[row(i)]
}

func (r *rower) placeHeads() {
	top := 0
	for i, p := range r.nodes {
		left, right := r.reach(i)
		if last := len(r.frames) - 1; last >= 0 && r.frames[last].node == p.parent {
			b := &r.frames[last]
			far := max(b.at.x+b.size.x, r.x[i]+right+3)
			b.at.x = min(b.at.x, r.x[i]-left-2)
			b.size.x = far - b.at.x
		} else if p.parent != nil {
			r.frames = append(r.frames, box{node: p.parent, at: point{r.x[i] - left - 2, 0}, size: point{left + right + 5, 0}, indent: 2})
		}
	}
	for i := range r.frames {
		b := &r.frames[i]
		b.text = wrap(b.node.Label, b.size.x-4, b.size.x-4)
		top = max(top, len(b.text), 1)
	}
	bottom := 0
	for i, p := range r.nodes {
		offset, height := r.headRows(i)
		bottom = max(bottom, top+offset+height)
		if !slices.ContainsFunc(r.events, func(e *event) bool { return e.Creates && e.to == p }) {
			r.heads[i].size.y = height
			r.begin(i, top+offset)
		}
	}
	for i := range r.frames {
		r.frames[i].size.y = bottom + 1
	}
	r.advance(bottom + min(top, 1))
}

func (r *rower) placeFeet() {
	bottom := r.y
	for i := range r.nodes {
		if offset, height := r.headRows(i); !r.gone[i] {
			r.extend(i, r.y+offset)
			b := r.head(i, r.y+offset)
			b.size.y = height
			r.feet, bottom = append(r.feet, b), max(bottom, b.at.y+height)
		}
	}
	r.y = bottom
}

// cover makes the open block reach around the columns from left to right.
func (r *rower) cover(left, right int) {
	if len(r.open) > 0 {
		b := r.open[len(r.open)-1]
		b.left, b.right = min(b.left, left-2), max(b.right, right+2)
	}
}

// wrapTo wraps an event's text for the room that it has. If texts may spill,
// one that would not fit there in two lines takes more.
func (r *rower) wrapTo(e *event, room int) []string {
	most := r.width - 4*e.Depth - padding[e.Kind]
	lines := r.lines(e, min(room, most))
	if r.spill && (len(lines) > 2 || widest(lines) > room) {
		return r.lines(e, min(max(room, r.wrap), most))
	}
	return lines
}

// within moves something of that width, as little as it can, into the room that the blocks leave.
func (r *rower) within(e *event, x, width int) int {
	return max(min(x, r.width-2*e.Depth-width), 2*e.Depth)
}

// above writes a message's text in the next rows, centred between two columns.
func (r *rower) above(e *event, lines []string, left, right int) {
	w := widest(lines)
	x := r.within(e, (left+right+1-w)/2, w)
	for i, line := range lines {
		r.say(point{x + (w-textWidth(line))/2, r.y + i}, line)
	}
	r.advance(len(lines))
}

// say writes a line with a space on each side, which keeps it off the lifelines.
func (r *rower) say(at point, line string) {
	r.captions = append(r.captions, caption{point{at.x - 1, at.y}, " " + line + " ", RoleEdgeLabel})
	r.cover(at.x, at.x+textWidth(line)-1)
}

func (r *rower) message(e *event, later []*event) {
	a, b := e.from.index, e.to.index
	r.gone[a], r.gone[b] = false, false // Mermaid lets a destroyed party go on, in another branch for one
	from, to := r.x[a], r.x[b]
	r.cover(min(from, to), max(from, to))
	if a == b {
		r.selfMessage(e)
		return
	}
	if e.Creates {
		left, right := r.reach(b)
		r.cover(to-left, to+right)
		if to -= left; a > b {
			to = r.x[b] + right
		}
	}
	r.above(e, r.wrapTo(e, max(to-from, from-to)-3), min(from, to), max(from, to))
	rows := 1
	if e.Creates {
		rows = r.begin(b, r.y).size.y
		r.advance(1)
		rows--
	}
	// An activation that follows a message starts with it.
	if len(later) > 0 && later[0].Kind == mermaid.Activate && later[0].from == e.to {
		r.active[b]++
		defer func() { r.active[b]-- }()
	}
	r.paths = append(r.paths, path{points: []point{{from, r.y}, {to, r.y}}, stroke: e.Stroke, first: e.Tail.Tip, last: e.Head.Tip})
	r.advance(rows)
}

func (r *rower) selfMessage(e *event) {
	i := e.from.index
	x, room := r.x[i], r.width-2*e.Depth-r.x[i]-5
	if i+1 < len(r.x) && !r.spill {
		room = r.x[i+1] - x - 6
	}
	lines := r.wrapTo(e, room)
	if x+5+widest(lines) > r.width-2*e.Depth {
		r.above(e, lines, x, x+3)
		lines = nil
	}
	for k, line := range lines {
		r.say(point{x + 5, r.y + k}, line)
	}
	last := r.y + max(len(lines), 2) - 1
	r.paths = append(r.paths, path{points: []point{{x, r.y}, {x + 3, r.y}, {x + 3, last}, {x, last}}, stroke: e.Stroke, first: e.Tail.Tip, last: e.Head.Tip})
	r.cover(x, x+3)
	r.advance(last + 1 - r.y)
}

func (r *rower) note(e *event) {
	left, right := min(r.x[e.from.index], r.x[e.to.index]), max(r.x[e.from.index], r.x[e.to.index])
	b := box{node: &node{Node: &mermaid.Node{Shape: mermaid.Note, Unnamed: true}}, text: r.wrapTo(e, max(right-left+1, r.wrap))}
	b.size = point{max(widest(b.text)+4, 5), max(len(b.text), 1) + 2}
	switch e.Kind {
	case mermaid.NoteLeft:
		b.at.x = left - 1 - b.size.x
	case mermaid.NoteRight:
		b.at.x = right + 2
	default:
		b.size.x = max(b.size.x, right-left+5)
		b.at.x = (left + right + 1 - b.size.x) / 2
	}
	b.at = point{r.within(e, b.at.x, b.size.x), r.y}
	r.boxes = append(r.boxes, b)
	r.cover(min(b.at.x, left), max(b.at.x+b.size.x-1, right))
	r.advance(b.size.y)
}

func (r *rower) block(e *event) {
	if e.Kind == mermaid.BlockStart {
		b := &blockFrame{left: r.width, right: -1, top: r.y}
		if r.spans != nil {
			b.left, b.right = r.spans[len(r.blocks)].left, r.spans[len(r.blocks)].right
		}
		r.blocks, r.open = append(r.blocks, b), append(r.open, b)
	}
	b, margin := r.open[len(r.open)-1], 2*(len(r.open)-1)
	if e.Kind == mermaid.BlockEnd {
		b.bottom, r.open = r.y, r.open[:len(r.open)-1]
		r.closeBlock(b, margin)
		r.advance(1)
		return
	}
	if e.Kind == mermaid.BlockPart {
		b.dividers = append(b.dividers, r.y)
	}
	lines := r.lines(e, min(max(b.right-b.left-5, 36), r.limit-2*margin-6))
	for i, line := range lines {
		b.titles = append(b.titles, caption{point{2, r.y + i}, " " + line + " ", RoleTitle})
	}
	r.advance(len(lines))
}

// closeBlock makes a block wide enough for its titles, and keeps its sides off the lifelines.
func (r *rower) closeBlock(b *blockFrame, margin int) {
	if b.right < 0 {
		b.left, b.right = margin, margin
	}
	for _, title := range b.titles {
		need := textWidth(title.text) + 3
		b.right = max(b.right, min(b.left+need, r.limit-1-margin))
		b.left = min(b.left, b.right-need)
	}
	if slices.Contains(r.x, b.left) {
		b.left--
	}
	if slices.Contains(r.x, b.right) {
		b.right++
	}
	r.cover(b.left, b.right)
}
