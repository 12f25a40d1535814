package web

import (
	"encoding/json"
	"fmt"
	"html"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/yourcall-mcp/yourcall/state/body"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// diagramHTML is a diagram's source, which the page draws if it can. It stands at those lines of a body with those parts.
func diagramHTML(source string, lines body.Span, parts []body.Part, sc scope) string {
	attributes := ""
	if marked := markCodes(source); marked != source {
		attributes = ` data-visible="` + html.EscapeString(marked) + `"`
	}
	anchors, _ := json.Marshal(partAnchors(lines, parts, sc.Prefix)) // A map of strings always encodes.
	attributes += fmt.Sprintf(` data-prefix="%s" data-anchors="%s"`, sc.Prefix, html.EscapeString(string(anchors)))
	figure := fmt.Sprintf(`<figure class="diagram" data-keep="%s"%s><pre class="code source" tabindex="0"><code>%s</code></pre></figure>`,
		digest(source, attributes), attributes, html.EscapeString(source))
	if sc.Thread == "" {
		return figure
	}
	return `<div class="drawing"` + linesAttributes(lines) + `>` + figure + `</div>`
}

// partAnchors returns the anchor of each node, subgraph, edge and message in those lines, by its [body.Part.Key].
func partAnchors(lines body.Span, parts []body.Part, prefix string) map[string]string {
	anchors := map[string]string{}
	for _, p := range parts {
		if lines.First <= p.First && p.First <= lines.Last {
			anchors[p.Key] = prefix + p.Anchor
		}
	}
	return anchors
}

var (
	// characterCode matches Mermaid's #8238; and #lrm;, and HTML's own spellings.
	characterCode = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`&#?\w+;|#\w+;`) })
	// styleStatement matches a line in which #007; is a colour.
	styleStatement = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\s*(?:style|classDef|linkStyle)\s`) })
)

// markCodes returns a diagram in which each invisible character that is written as a code is its mark; see [text.Visible].
func markCodes(source string) string {
	var out strings.Builder
	for line := range strings.Lines(source) {
		hides := false
		decoded := characterCode().ReplaceAllStringFunc(line, func(code string) string {
			characters := decodeCode(code)
			unsafe := strings.ContainsFunc(characters, text.Unsafe)
			hides = hides || unsafe
			// An emoji's code is decoded too, since it decides whether the joiner after it is hidden text.
			if unsafe || characters[0] >= utf8.RuneSelf && !strings.HasSuffix(characters, ";") {
				return characters
			}
			return code
		})
		if hides && !styleStatement().MatchString(line) {
			line = text.Visible(decoded)
		}
		out.WriteString(line)
	}
	return out.String()
}

func decodeCode(code string) string {
	if name, isMermaids := strings.CutPrefix(code, "#"); isMermaids && strings.Trim(name, "0123456789") == ";" {
		code = "&#" + name
	} else if isMermaids {
		code = "&" + name
	}
	return html.UnescapeString(code)
}
