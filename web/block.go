package web

import (
	"fmt"
	"html/template"
	"slices"
	"time"

	"github.com/yourcall-mcp/yourcall/state/text"
)

// block is a text of the open thread, or one file of a diff. It is drawn and sent once for
// each version, apart from the thread's region, which is drawn again at every saved keystroke.
type block struct {
	id, version string
	// rows is set for a file's lines, which may come later. Until then the page keeps that much room.
	rows int
	draw func() string
	page *blocks
}

// blocks are those of one drawing of a page. One that holds others comes before them.
type blocks struct {
	list []*block
	// inlineUntil is set for a page's first drawing, which has its blocks in it, as many as there is time for.
	inlineUntil time.Time
}

// filesTime is how long one update may spend on files' lines. Keys wait behind it.
const filesTime = 25 * time.Millisecond

func (bs *blocks) add(id, version string, draw func() string) *block {
	b := &block{id: id, version: version, draw: draw, page: bs}
	bs.list = append(bs.list, b)
	return b
}

// HTML is what stands for the block in whatever holds it.
func (b *block) HTML() template.HTML {
	if until := b.page.inlineUntil; !until.IsZero() && (b.rows == 0 || time.Now().Before(until)) {
		return template.HTML(b.element(b.version, b.draw()))
	}
	return template.HTML(b.element("", ""))
}

func (b *block) element(version, content string) string {
	room := ""
	if b.rows > 0 {
		room = fmt.Sprintf(` data-rows style="--rows:%d"`, b.rows)
	}
	return fmt.Sprintf(`<div id="%s" class="block" data-block="%s"%s>%s</div>`, b.id, version, room, content)
}

// drawBlocks adds the blocks that the tab lacks to an update. Files start at the one
// that the person is at, and those that there is no time for are left to the next update.
func (t *tab) drawBlocks(u *update, page *blocks) {
	has := make(map[string]string, len(page.list))
	var files []*block
	send := func(b *block) {
		has[b.id] = b.version
		u.Blocks = append(u.Blocks, text.Visible(b.element(b.version, b.draw())))
	}
	for _, b := range page.list {
		has[b.id] = t.blocks[b.id]
		if b.rows > 0 {
			files = append(files, b)
		} else if has[b.id] != b.version {
			send(b)
		}
	}
	t.blocks = has
	near := max(0, slices.IndexFunc(files, func(b *block) bool { return b.id == t.view.Near }))
	until := time.Now().Add(filesTime)
	for _, b := range slices.Concat(files[near:], files[:near]) {
		if has[b.id] == b.version {
			continue
		}
		if time.Now().After(until) {
			t.drawAgain()
			return
		}
		send(b)
	}
}

// part runs a template whose failure can only be a fault of ours, and shows that in its place.
func part(name string, data any) string {
	html, err := render(name, data)
	if err != nil {
		return aside(err.Error())
	}
	return html
}

func aside(sentence string) string {
	if sentence == "" {
		return ""
	}
	return `<p class="aside">` + string(codeSpans(sentence)) + `</p>`
}
