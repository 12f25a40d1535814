package render

// diagram shows Mermaid as its source.
func (p *page) diagram(source string) {
	p.source(source)
	p.remark("This diagram is shown as its source. ", " draws it in the browser.")
}
