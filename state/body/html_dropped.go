package body

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

var (
	remoteInStyle = pattern(`(?i)(?:url\(|@import)\s*['"]?(?:https?:|\.{0,2}/|[^():#'"]+\.(?:png|jpe?g|gif|webp|svg)\b)`)
	iconClass     = pattern(`^(?:fa[srb]?|fa-solid|fa-regular|bi|material-(?:icons|symbols).*)$`)
	// oldOpacity matches Tailwind 3's way to make a colour see-through. Without it, a dialog's backdrop is solid black.
	oldOpacity = pattern(`^(?:bg|text|border|ring|divide|placeholder)-opacity-\d+$`)
)

// Dropped says what the browser leaves out of a mock-up, and what to write in its place. It is "" if all is drawn.
func Dropped(source string) string {
	page, err := ParseHTML(source)
	if err != nil {
		return "it is nested too deeply, and shows as its source"
	}
	var losses []string
	lines := map[string][]int{}
	daisy, own := page.UsesDaisyUI(), page.ownNames()
	for _, n := range page.elements {
		for _, loss := range append(lossesOf(n), deadClasses(n, daisy, own)...) {
			if lines[loss] == nil {
				losses = append(losses, loss)
			}
			lines[loss] = append(lines[loss], page.Lines(n).First)
		}
	}
	for i, loss := range losses {
		where := fmt.Sprint("line ", lines[loss][0])
		if n := len(lines[loss]); n > 1 {
			where = fmt.Sprintf("%d, from %s", n, where)
		}
		losses[i] = strings.Replace(loss, "()", "("+where+")", 1)
	}
	return strings.Join(losses, "; ")
}

// lossesOf returns what is lost of one element. The () in each is where its lines go.
func lossesOf(n *html.Node) (losses []string) {
	const scripts = "scripts and event handlers () do not run, so write each state as HTML"
	switch address := addressOf(n); {
	case strings.Contains(address, "tailwind") || strings.Contains(address, "daisyui"): // Both are there anyway.
	case isTailwindConfig(n):
		losses = append(losses, `of tailwind.config () only the colours are used, so put the rest in <style type="text/tailwindcss">@theme {…}</style>`)
	case n.DataAtom == atom.Script:
		losses = append(losses, scripts)
	case address != "":
		losses = append(losses, "linked style sheets and fonts () are not loaded, so use Tailwind, daisyUI or <style>")
	case n.Data == "image" && !strings.HasPrefix(AttributeOf(n, "href"), "data:"):
		losses = append(losses, "an SVG's <image> () is not loaded, so use <img>")
	case slices.Contains([]atom.Atom{atom.Iframe, atom.Object, atom.Embed, atom.Video, atom.Audio, atom.Canvas}, n.DataAtom):
		losses = append(losses, "<"+n.Data+"> () shows nothing, so draw a stand-in")
	case n.DataAtom == atom.Dialog && !HasAttribute(n, "open") && !HasAttribute(n, "popover") && !HasClass(n, "modal-open"):
		losses = append(losses, "a closed <dialog> () stays hidden, so give it the attribute open")
	case HasAttribute(n, "data-lucide") || HasAttribute(n, "data-feather") || slices.ContainsFunc(classesOf(n), iconClass().MatchString):
		losses = append(losses, "icons from a font or a script () are not drawn, so use inline SVG")
	case IsDiagram(n):
		losses = append(losses, "Mermaid inside HTML () shows as its source, so give it a body of its own")
	}
	if slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return len(a.Key) > len("on") && strings.HasPrefix(a.Key, "on") }) {
		losses = append(losses, scripts)
	}
	styles := AttributeOf(n, "style") + AttributeOf(n, "class")
	if n.DataAtom == atom.Style {
		styles = InnerText(n)
	}
	if remoteInStyle().MatchString(styles) {
		losses = append(losses, "addresses in CSS () are not loaded, so use <img>, a gradient or a system font")
	}
	return slices.Compact(losses)
}

// deadClasses returns the losses of an element's classes that are of the libraries' previous versions,
// which models know best. It leaves out those, such as input-bordered, whose look is now the default.
func deadClasses(n *html.Node, daisy bool, own map[string]bool) (losses []string) {
	for _, class := range classesOf(n) {
		class = withoutVariants(class)
		switch {
		case own["."+class]:
		case oldOpacity().MatchString(class):
			losses = append(losses, "classes such as bg-opacity-50 () are not in Tailwind 4, so write bg-black/50")
		case daisy && daisySuccessors[class] != "":
			losses = append(losses, class+" () is not in daisyUI 5, so use "+daisySuccessors[class])
		}
	}
	return slices.Compact(losses)
}

// daisySuccessors has the class that took the place of each one that daisyUI has removed.
var daisySuccessors = map[string]string{
	"form-control":  "fieldset",
	"btn-group":     "join",
	"input-group":   "join",
	"btm-nav":       "dock",
	"tabs-boxed":    "tabs-box",
	"tabs-bordered": "tabs-border",
	"tabs-lifted":   "tabs-lift",
	"card-bordered": "card-border",
	"card-compact":  "card-sm",
}
