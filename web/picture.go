package web

import (
	"html/template"
	"net/http"
	"net/url"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/diff"
	"github.com/yourcall-mcp/yourcall/state/lists"
)

// pictureView is a picture in the page or in an export.
type pictureView struct {
	state.Picture
	Alt string
	Src template.URL
	// Key and In are set where it takes pins.
	Key, In string
	// Side is "Before" or "After" where two are compared.
	Side string
	// InLink is set if it stands in a link, which can hold no other.
	InLink bool
	// Pins are those that an export draws on it.
	Pins []state.Comment
}

// gallery gives the view of the picture that a text names by an address, and whether the text was stored with one.
type gallery func(address string) (pictureView, bool)

func assetAddress(asset string) template.URL { return template.URL("/assets/" + url.PathEscape(asset)) }

func (x *texts) figure(f state.Figure) pictureView {
	v := pictureView{Picture: f.Picture, Src: assetAddress(f.Asset), Key: f.Key(), In: f.In()}
	if f.InDiff() {
		v.Src = template.URL("/s/" + x.snap.ID + "/" + string(x.thread.ID) + "/picture?at=" + url.QueryEscape(v.Key))
	}
	return v
}

func (x *texts) gallery(src *state.Source) gallery {
	return func(address string) (pictureView, bool) {
		f, stored := src.Figure(address)
		return x.figure(f), stored
	}
}

// comparedHTML draws the sides that a changed picture has.
func comparedHTML(c state.PictureChange, view func(state.Figure) pictureView) string {
	var sides []pictureView
	for i, f := range []state.Figure{c.Before, c.After} {
		if f.Asset+f.Why != "" {
			sides = append(sides, view(f))
			sides[len(sides)-1].Side = []string{"Before", "After"}[i]
		}
	}
	return part("pictures", sides)
}

func (x *texts) comparedHTML(changes ...state.PictureChange) (html string) {
	for _, c := range changes {
		html += comparedHTML(c, x.figure)
	}
	return html
}

// filePicturesHTML draws a diff's file if it is a picture.
func (x *texts) filePicturesHTML(src, earlier *state.Source, f *diff.File) string {
	if c, is := x.store.FilePictures(x.snap.Project, x.thread, src, earlier, f); is {
		return x.comparedHTML(c)
	}
	return ""
}

// picture returns the block of a picture under review, beside its earlier version if that is given.
func (x *texts) picture(src *state.Source, since []state.PictureChange) *block {
	version := src.Snapshot
	for _, c := range since {
		version += c.Before.Asset
	}
	return x.blocks.add(x.blockID(src.In), digest(version), func() string {
		if len(since) > 0 {
			return textHTML(src, "pictured", x.comparedHTML(since...))
		}
		return textHTML(src, "pictured", part("pictures", lists.Map(src.Figures(), x.figure)))
	})
}

// diffPicture serves one side of a diff's file. Its address names the version, so it never changes.
func (s *server) diffPicture(w http.ResponseWriter, r *http.Request, snap *state.Snapshot, t *state.Thread) error {
	data, mediaType, err := s.store.Texts.ReadFigure(snap.Project, t, r.URL.Query().Get("at"))
	if err == nil {
		writeImage(w, mediaType, data)
	}
	return err
}

// inlined returns a gallery whose pictures hold their own bytes, for a mock-up's frame or an export, which load nothing.
func inlined(pictures []state.Picture, read func(asset string) []byte) gallery {
	return func(address string) (pictureView, bool) {
		p, n := state.PictureAt(pictures, address)
		return inlinedView(p, read), n > 0
	}
}

func inlinedView(p state.Picture, read func(asset string) []byte) pictureView {
	if p.Asset == "" {
		return pictureView{Picture: p}
	}
	data := read(p.Asset)
	if data == nil {
		return pictureView{Picture: state.Picture{Why: "The copy of " + p.Name() + " is gone."}}
	}
	return pictureView{Picture: p, Src: dataURL(state.MediaType(p.Asset), data)}
}
