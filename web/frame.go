package web

import (
	"crypto/rand"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/body"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// frame serves an agent's HTML, of a thread or of one of its options. The
// policy is what holds: the document has no origin, reaches no network, and
// runs only the two scripts that carry the nonce.
func (s *server) frame(w http.ResponseWriter, r *http.Request) error {
	_, t, err := s.loadThread(r)
	if err != nil {
		return err
	}
	source, format, sc := t.Body, t.Format, scope{Thread: t.ID}
	if id := state.OptionID(r.URL.Query().Get("option")); id != "" {
		format = ""
		if i := slices.IndexFunc(t.Options, func(o state.Option) bool { return o.ID == id }); i >= 0 {
			source, format, sc = t.Options[i].Body, t.Options[i].Format, partScope(t.ID, state.InOption(i+1))
		}
	}
	if format != state.HTML {
		return problemf(http.StatusNotFound, "%s has no such HTML body.", t.ID)
	}
	nonce := rand.Text()
	head, err := render("frame-head", nonce)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Security-Policy", "sandbox allow-scripts; default-src 'none'; script-src 'nonce-"+nonce+"'; "+
		"style-src 'unsafe-inline'; img-src data:; font-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'self'")
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, _ = io.WriteString(w, head+text.Visible(frameBody(source, sc)))
	return nil
}

// frameBody returns an agent's HTML as a frame shows it.
func frameBody(source string, sc scope) string {
	var out strings.Builder
	page, err := body.ParseHTML(source)
	if err == nil {
		prepare(page.Root, page, sc)
		err = html.Render(&out, page.Root)
	}
	if err != nil {
		return "<pre>" + html.EscapeString(source) + "</pre>" // Nested too deeply to parse.
	}
	return out.String()
}

// prepare gives headings their anchors, and takes out what a policy cannot stop
// (a refresh, a hint to connect) or what would only show as broken.
func prepare(parent *html.Node, page *body.Page, sc scope) {
	for _, n := range slices.Collect(parent.ChildNodes()) {
		switch n.DataAtom {
		case atom.Script, atom.Noscript, atom.Meta, atom.Link, atom.Base, atom.Iframe, atom.Frame, atom.Object, atom.Embed:
			parent.RemoveChild(n)
			continue
		case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
			if anchor := page.Anchor(n); anchor != "" && sc.Thread != "" {
				id := string(sc.Thread) + "#" + sc.Prefix + anchor
				n.Attr = append(n.Attr, html.Attribute{Key: "data-yourcall-id", Val: id})
			}
		case atom.A, atom.Area:
			for i, a := range n.Attr {
				if a.Key == "href" { // A browser connects to a link's host before any click is refused.
					n.Attr[i].Val = "#"
					n.Attr = append(n.Attr, html.Attribute{Key: "title", Val: a.Val})
				}
			}
		case atom.Img:
			nameRemoteImage(n)
		}
		prepare(n, page, sc)
	}
}

// nameRemoteImage puts a grey box, which says what it stands for, in the place of an image that will not be loaded.
func nameRemoteImage(n *html.Node) {
	attr := func(key string) string {
		if i := slices.IndexFunc(n.Attr, func(a html.Attribute) bool { return a.Key == key }); i >= 0 {
			return n.Attr[i].Val
		}
		return ""
	}
	src, alt := attr("src"), attr("alt")
	if strings.HasPrefix(src, "data:") {
		return
	}
	if alt == "" {
		alt = src
	}
	n.Attr = slices.DeleteFunc(n.Attr, func(a html.Attribute) bool { return a.Key == "src" || a.Key == "srcset" || a.Key == "alt" })
	box := `<svg xmlns="http://www.w3.org/2000/svg" width="100%" height="100%"><rect width="100%" height="100%" fill="#e9e7e3"/>` +
		`<text x="50%" y="50%" dy=".35em" text-anchor="middle" font-family="sans-serif" font-size="12" fill="#66635e">` + html.EscapeString(text.Visible(brief(alt))) + `</text></svg>`
	n.Attr = append(n.Attr, html.Attribute{Key: "src", Val: "data:image/svg+xml," + url.PathEscape(box)}, html.Attribute{Key: "alt", Val: alt}, html.Attribute{Key: "title", Val: src})
}
