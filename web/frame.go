package web

import (
	"crypto/rand"
	"html/template"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/body"
	"github.com/yourcall-mcp/yourcall/state/present"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// frame serves an agent's HTML, of a thread or of one of its options. A page names the
// version that it shows, and brings the styles. Without one, the frame loads Tailwind itself.
func (s *server) frame(w http.ResponseWriter, r *http.Request, _ *state.Snapshot, t *state.Thread) error {
	name, version := state.InBody, r.URL.Query().Get("version")
	if id := state.OptionID(r.URL.Query().Get("option")); id != "" {
		name = state.InOption(1 + slices.IndexFunc(t.Options, func(o state.Option) bool { return o.ID == id }))
	}
	src, err := s.store.Texts.Mockup(t, name, version)
	if err != nil {
		return err
	}
	content := frameBody(src.Text, inlined(src.Pictures, func(asset string) []byte {
		data, _, _ := s.store.ReadImage(asset) // The frame says that it is gone.
		return data
	}))
	head := frameHead{Alone: version == "", DaisyUI: content.DaisyUI}
	if content.DaisyUI {
		head.DaisyRules = template.CSS(rulesFor(daisyRules(), content.classes))
	}
	return writeFrame(w, "frame-head", head, content.HTML)
}

// serveStyler serves the one frame in which a page runs Tailwind for all its mock-ups.
func serveStyler(w http.ResponseWriter, _ *http.Request) error {
	return writeFrame(w, "styler", frameHead{}, "")
}

// frameHead is what a frame loads.
type frameHead struct {
	Nonce          string
	Alone, DaisyUI bool
	// DaisyRules stand in for daisyUI's sheet, where that is bundled.
	DaisyRules template.CSS
}

// writeFrame answers with a frame's document. The policy is what holds: the document
// has no origin, reaches no network, and runs only the scripts that carry the nonce.
func writeFrame(w http.ResponseWriter, name string, head frameHead, content string) error {
	head.Nonce = rand.Text()
	start, err := render(name, head)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Security-Policy", "sandbox allow-scripts; default-src 'none'; script-src 'nonce-"+head.Nonce+"'; "+
		"style-src 'unsafe-inline' "+daisySources("'self'")+"; img-src data:; font-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'self'")
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, _ = io.WriteString(w, start+text.Visible(content))
	return nil
}

// daisySources names daisyUI's style sheets in a policy, given how that names bundled ones.
func daisySources(bundled string) string {
	if all := libraries(); all["daisyui"].Remote() {
		return all["daisyui"].URL + " " + all["daisyui-themes"].URL
	}
	return bundled
}

// noMoreSheets narrows a frame's policy once daisyUI has been asked for, so that the agent's own styles can import nothing.
const noMoreSheets = `<meta http-equiv="Content-Security-Policy" content="style-src 'unsafe-inline'">`

// frameContent is an agent's HTML as a frame shows it.
type frameContent struct {
	HTML    string
	DaisyUI bool
	classes map[string]bool
}

func frameBody(source string, pictures gallery) frameContent {
	var out strings.Builder
	page, err := body.ParseHTML(source)
	if err != nil {
		return frameContent{HTML: "<pre>" + html.EscapeString(source) + "</pre>"} // Nested too deeply to parse.
	}
	daisy := page.UsesDaisyUI()
	out.WriteString(noMoreSheets + tailwindTheme(page, daisy))
	classes := map[string]bool{}
	for i, n := range page.Elements() {
		prepare(n, i+1, pictures)
		for class := range strings.FieldsSeq(body.AttributeOf(n, "class")) {
			classes[class] = true
		}
	}
	if daisy {
		spreadTheme(page)
	}
	_ = html.Render(&out, page.Root) // What was parsed can be written to memory.
	return frameContent{HTML: out.String(), DaisyUI: daisy, classes: classes}
}

// tailwindTheme tells Tailwind what a mock-up takes for granted, so that from-primary, bg-brand/20 and dark:bg-black work.
func tailwindTheme(page *body.Page, daisy bool) string {
	theme := ""
	if daisy {
		names := []string{"base-100", "base-200", "base-300", "base-content"}
		for name := range strings.FieldsSeq("primary secondary accent neutral info success warning error") {
			names = append(names, name, name+"-content")
		}
		for _, name := range names {
			theme += "--color-" + name + ": var(--color-" + name + ");"
		}
		theme = "@theme inline reference {" + theme + "}"
	}
	if colours := page.ConfiguredColours(); colours != "" {
		theme += "@theme {" + colours + "}"
	}
	if page.AsksForDark() {
		theme += "@custom-variant dark (&:where(.dark, .dark *));"
	}
	if theme == "" {
		return ""
	}
	return `<style type="text/tailwindcss">` + theme + `</style>`
}

// spreadTheme gives the whole screen the theme of the one element that holds a mock-up.
func spreadTheme(page *body.Page) {
	outermost := slices.DeleteFunc(slices.Clone(page.Elements()), func(n *html.Node) bool {
		return n.Parent == nil || n.Parent.DataAtom != atom.Body || n.DataAtom == atom.Style
	})
	if root := page.Element(1); len(outermost) == 1 && body.AttributeOf(root, "data-theme") == "" {
		if theme := body.AttributeOf(outermost[0], "data-theme"); theme != "" {
			root.Attr = append(root.Attr, html.Attribute{Key: "data-theme", Val: theme})
		}
	}
}

// prepare gives an element the number that a pin knows it by, and takes out what a policy
// cannot stop (a refresh, a hint to connect) or what would only show as broken.
func prepare(n *html.Node, number int, pictures gallery) {
	switch n.DataAtom {
	case atom.Script, atom.Noscript, atom.Meta, atom.Link, atom.Base, atom.Iframe, atom.Frame, atom.Object, atom.Embed, atom.Source:
		n.Parent.RemoveChild(n)
	case atom.A, atom.Area:
		for i, a := range n.Attr {
			if a.Key == "href" { // A browser connects to a link's host before any click is refused.
				n.Attr[i].Val = "#"
				n.Attr = append(n.Attr, html.Attribute{Key: "title", Val: a.Val})
			}
		}
	case atom.Img:
		fillImage(n, pictures)
	}
	n.Attr = slices.DeleteFunc(n.Attr, func(a html.Attribute) bool { return a.Key == "autofocus" || strings.HasPrefix(a.Key, "data-yourcall") })
	n.Attr = append(n.Attr, html.Attribute{Key: "data-yourcall", Val: strconv.Itoa(number)})
}

// fillImage gives an image its picture, or else a grey box that says what it stands for.
func fillImage(n *html.Node, pictures gallery) {
	src := body.ImageSource(n)
	v, stored := pictures(src)
	if !stored && strings.HasPrefix(src, "data:") { // An earlier release copied none.
		return
	}
	if v.Asset != "" {
		n.Attr = slices.DeleteFunc(n.Attr, func(a html.Attribute) bool { return a.Key == "src" || a.Key == "srcset" })
		n.Attr = append(n.Attr, html.Attribute{Key: "src", Val: string(v.Src)})
		return
	}
	alt := body.WithoutData(body.AttributeOf(n, "alt", "src"))
	words := present.Brief(alt)
	if stored {
		words += ". " + v.Caption()
	}
	n.Attr = slices.DeleteFunc(n.Attr, func(a html.Attribute) bool { return a.Key == "src" || a.Key == "srcset" || a.Key == "alt" })
	box := `<svg xmlns="http://www.w3.org/2000/svg" width="100%" height="100%"><rect width="100%" height="100%" fill="#e9e7e3"/>` +
		`<foreignObject width="100%" height="100%"><div xmlns="http://www.w3.org/1999/xhtml" ` +
		`style="display:grid;place-content:center;height:100%;text-align:center;font:12px sans-serif;color:#66635e">` +
		html.EscapeString(text.Visible(words)) + `</div></foreignObject></svg>`
	n.Attr = append(n.Attr, html.Attribute{Key: "src", Val: "data:image/svg+xml," + url.PathEscape(box)}, html.Attribute{Key: "alt", Val: alt}, html.Attribute{Key: "title", Val: body.WithoutData(src)})
}
