package web

import (
	"html/template"
	"slices"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/diff"
)

func (p *exportPage) asset(name string) []byte { return p.Assets[name] }

// OfOption returns the pictures of the body of the option at an index.
func (*exportPage) OfOption(t *state.Thread, index int) []state.Picture {
	return t.Pictures[state.InOption(index+1)]
}

// Described draws those of its description.
func (p *exportPage) Described(t *state.Thread, index int) template.HTML {
	return p.picturesHTML(t.Pictures[state.InOptionText(index+1)])
}

func (p *exportPage) picturesHTML(pictures []state.Picture) template.HTML {
	var views []pictureView
	for _, picture := range pictures {
		views = append(views, inlinedView(picture, p.asset))
	}
	return template.HTML(part("pictures", views))
}

func (p *exportPage) filePicturesHTML(t *state.Thread, src *state.Source) func(*diff.File) string {
	return func(f *diff.File) string {
		c, _ := p.FilePictures(t, src, f)
		return comparedHTML(c, func(side state.Figure) pictureView { return inlinedView(side.Picture, p.asset) })
	}
}

// Pinned returns each version of a picture that a message has pins on, with those.
func (p *exportPage) Pinned(m state.Message) (views []pictureView) {
	for _, c := range m.Comments {
		if c.Place.Figure == 0 || c.Follows {
			continue
		}
		i := slices.IndexFunc(views, func(v pictureView) bool { return v.Asset == c.Place.Picture.Asset })
		if i < 0 {
			i = len(views)
			views = append(views, inlinedView(c.Place.Picture, p.asset))
		}
		views[i].Pins = append(views[i].Pins, c)
	}
	return views
}
