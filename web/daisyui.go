package web

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// daisyUI's sheet is over a megabyte, and every frame would parse all of it. So a frame
// gets only the rules that its own classes could match, as from daisyUI's Tailwind plugin.

// cssRule is a rule with its whole text, or a group such as @media with its head and its rules.
type cssRule struct {
	text  string
	rules []cssRule
	// classes are those in its selector, if it can match nothing without one of them.
	classes []string
}

// daisyRules are those of the bundled sheet, or nil in a build without it.
var daisyRules = sync.OnceValue(func() []cssRule {
	sheet, _ := libraries()["daisyui"].content() // The build has checked its hash.
	return splitRules(string(sheet))
})

var (
	cssGroup = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:/\*.*\*/)?\s*@(?:layer|media) `) })
	cssClass = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\.(?:\\32 |\\.|[\w-])+`) })
)

// splitRules reads daisyUI's minified CSS. It has no brace in a string, and a list of selectors that
// starts with a class has one in each of them. A test in Chromium holds a new version to that.
func splitRules(css string) []cssRule {
	var rules []cssRule
	unescape := strings.NewReplacer(`\32 `, "2", `\`, "")
	start, open, depth := 0, 0, 0
	for i := range len(css) {
		switch css[i] {
		case '{':
			if depth++; depth == 1 {
				open = i
			}
		case '}':
			if depth--; depth > 0 {
				continue
			}
			head, rule := css[start:open], cssRule{text: css[start : i+1]}
			if strings.HasPrefix(head, ".") {
				for _, class := range cssClass().FindAllString(head, -1) {
					rule.classes = append(rule.classes, unescape.Replace(class[1:]))
				}
			} else if cssGroup().MatchString(head) {
				rule = cssRule{text: head, rules: splitRules(css[open+1 : i])}
			}
			rules, start = append(rules, rule), i+1
		}
	}
	return rules
}

// rulesFor returns the CSS of those rules that could match in a page with these classes.
func rulesFor(rules []cssRule, has map[string]bool) string {
	var css strings.Builder
	for _, r := range rules {
		if r.rules != nil {
			if inner := rulesFor(r.rules, has); inner != "" {
				css.WriteString(r.text + "{" + inner + "}")
			}
		} else if r.classes == nil || slices.ContainsFunc(r.classes, func(class string) bool { return has[class] }) {
			css.WriteString(r.text)
		}
	}
	return css.String()
}
