package render

func (p *page) html(source string) {
	p.remark("An HTML page, as text. ", " shows it in the browser.")
	p.space()
	p.text(styled(source, style{}))
}
