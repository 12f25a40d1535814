package web

import (
	"fmt"
	"html/template"

	"github.com/yourcall-mcp/yourcall/state/text"
)

// block is a text of the open thread, or one file of a diff. It is drawn and sent once for
// each version, apart from the thread's region, which is drawn again at every saved keystroke.
type block struct {
	id, version string
	draw        func() string
	page        *blocks
}

// blocks are those of one drawing of a page. One that holds others comes before them.
type blocks struct {
	list []*block
	// inline is set for a page's first drawing, which has its blocks in it.
	inline bool
}

func (bs *blocks) add(id, version string, draw func() string) *block {
	b := &block{id: id, version: version, draw: draw, page: bs}
	bs.list = append(bs.list, b)
	return b
}

// HTML is what stands for the block in whatever holds it.
func (b *block) HTML() template.HTML {
	if b.page.inline {
		return template.HTML(blockElement(b.id, b.version, b.draw()))
	}
	return template.HTML(blockElement(b.id, "", ""))
}

func blockElement(id, version, content string) string {
	return fmt.Sprintf(`<div id="%s" class="block" data-block="%s">%s</div>`, id, version, content)
}

// drawBlocks adds the blocks that the tab lacks to an update. It forgets those that this drawing does not have.
func (t *tab) drawBlocks(u *update, page *blocks) {
	has := make(map[string]string, len(page.list))
	for _, b := range page.list {
		has[b.id] = b.version
		if t.blocks[b.id] != b.version {
			u.Blocks = append(u.Blocks, text.Visible(blockElement(b.id, b.version, b.draw())))
		}
	}
	t.blocks = has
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
