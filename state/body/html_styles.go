package body

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

const daisyColours = `primary|secondary|accent|neutral|info|success|warning|error`

var (
	// daisyComponent matches the classes that only daisyUI would give a meaning. Its first group is the component.
	// A bare word such as card, label or footer is none of them: anyone may call an element that.
	daisyComponent = pattern(`^(?:btn|navbar|breadcrumbs|(alert|avatar|badge|btn|card|carousel|chat|checkbox|collapse|divider|dock|drawer|` +
		`dropdown|fieldset|footer|hero|indicator|input|join|kbd|link|list|loading|menu|mockup|modal|navbar|progress|radio|range|select|` +
		`stats?|steps?|tabs?|table|textarea|timeline|toast|toggle|tooltip)-(?:` + daisyColours + `|ghost|outline|soft|dash|xs|sm|md|lg|xl|` +
		`body|title|actions|box|content|active|open|value|zebra|border|bordered|lift|horizontal|vertical|bubble|spinner|dots|legend|` +
		`browser|window|phone|code|side|middle))$|^(?:join-item|list-row|radial-progress|rounded-box)$`)
	// daisyColour matches a utility in one of daisyUI's colours, which is its first group.
	daisyColour = pattern(`^(?:bg|text|border|from|to|ring)-(base-(?:[123]00|content)|(?:` + daisyColours + `)(?:-content)?)(?:/\d+)?$`)
	ownName     = pattern(`\.[a-z][\w-]*|--color-[\w-]+|data-theme`)
)

// UsesDaisyUI reports whether a page was written for daisyUI: it loads it, or has a class or a theme of
// daisyUI's that its own styles do not define. Any other page must be drawn without it.
func (h *Page) UsesDaisyUI() bool {
	for _, n := range h.elements {
		switch address := addressOf(n); {
		case strings.Contains(address, "daisyui"):
			return true
		case strings.Contains(address, "bootstrap.") || strings.Contains(address, "bulma"):
			return false // They have many of the same names.
		case n.DataAtom == atom.Style && strings.Contains(InnerText(n), `@plugin "daisyui`):
			return true
		}
	}
	own := h.ownNames()
	return slices.ContainsFunc(h.elements, func(n *html.Node) bool {
		return AttributeOf(n, "data-theme") != "" && !own["data-theme"] ||
			slices.ContainsFunc(classesOf(n), func(class string) bool { return isDaisyClass(n, class, own) })
	})
}

// ownNames returns what a page's own styles define: classes with their dot, colours as variables, and data-theme.
func (h *Page) ownNames() map[string]bool {
	styles := []string{h.ConfiguredColours()}
	for _, n := range h.elements {
		if n.DataAtom == atom.Style {
			styles = append(styles, InnerText(n))
		}
	}
	own := map[string]bool{}
	for _, name := range ownName().FindAllString(strings.Join(styles, "\n"), -1) {
		own[name] = true
	}
	return own
}

// AsksForDark reports whether a page turns Tailwind's dark: classes on with the class dark.
func (h *Page) AsksForDark() bool {
	return slices.ContainsFunc(h.elements, func(n *html.Node) bool { return HasClass(n, "dark") })
}

func withoutVariants(class string) string { return class[strings.LastIndexByte(class, ':')+1:] }

func isDaisyClass(n *html.Node, class string, own map[string]bool) bool {
	class = withoutVariants(class)
	if own["."+class] {
		return false
	}
	if match := daisyComponent().FindStringSubmatch(class); match != nil {
		return !own["."+match[1]]
	}
	if match := daisyColour().FindStringSubmatch(class); match != nil {
		return !own["--color-"+match[1]]
	}
	switch n.DataAtom {
	case atom.Input:
		return slices.Contains([]string{"input", "checkbox", "radio", "toggle", "range", "file-input"}, class)
	case atom.Select, atom.Textarea, atom.Progress, atom.Kbd:
		return class == n.Data
	}
	return false
}

// addressOf returns, in small letters, where a script or a style sheet would be loaded from.
func addressOf(n *html.Node) string {
	switch {
	case n.DataAtom == atom.Script:
		return strings.ToLower(AttributeOf(n, "src"))
	case n.DataAtom == atom.Link && strings.Contains(strings.ToLower(AttributeOf(n, "rel")), "stylesheet"):
		return strings.ToLower(AttributeOf(n, "href"))
	}
	return ""
}

var (
	configToken  = pattern(`//.*|(?s:/\*.*?\*/)|"[^"\n]*"|'[^'\n]*'|[\w-]+|[{}:,\[\]]`)
	configColour = pattern(`^--color-[\w-]+: [\w#(), ./%-]+;$`)
)

func isTailwindConfig(n *html.Node) bool {
	return n.DataAtom == atom.Script && strings.Contains(InnerText(n), "tailwind.config")
}

// ConfiguredColours returns the colours that a script gives to tailwind.config, as declarations for Tailwind's @theme.
// The script is read and not run, so only a colour that is written out counts.
func (h *Page) ConfiguredColours() string {
	var declarations strings.Builder
	for _, n := range h.elements {
		if !isTailwindConfig(n) {
			continue
		}
		var path []string
		var key, last string
		for _, token := range configToken().FindAllString(InnerText(n), -1) {
			at := slices.Index(path, "colors")
			switch {
			case token[0] == '/':
				continue
			case token == ":":
				key = strings.Trim(last, `"'`)
			case token == "{":
				path = append(path, key)
			case token == "}":
				path = path[:max(len(path)-1, 0)]
			case last == ":" && at >= 0 && strings.ContainsAny(token[:1], `"'`):
				name := strings.TrimSuffix(strings.Join(slices.Concat(path[at+1:], []string{key}), "-"), "-DEFAULT")
				if declaration := "--color-" + name + ": " + strings.Trim(token, `"'`) + ";"; configColour().MatchString(declaration) {
					declarations.WriteString(declaration)
				}
			}
			last = token
		}
	}
	return declarations.String()
}
