package web

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"html/template"
	"strings"
	"sync"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/body"
)

// scope is where a body stands. Outside a thread nothing takes a comment.
type scope struct {
	Thread state.ThreadID
	// Prefix starts the anchors of an option's body or a message, which would otherwise clash with the thread's.
	Prefix string
}

// digest names a text. The page leaves an element alone while its data-keep stays the same.
func digest(texts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(texts, "\x00")))
	return hex.EncodeToString(sum[:12])
}

// diagramHTML is a diagram's source, which the page draws if it can.
func diagramHTML(source string, sc scope) template.HTML {
	return template.HTML(fmt.Sprintf(`<figure class="diagram" data-keep="%s" data-prefix="%s"><pre class="code source" tabindex="0"><code>%s</code></pre></figure>`,
		digest(source), sc.Prefix, template.HTMLEscapeString(source)))
}

// bodyCache saves drawing a thread's text again for each key that is typed under it.
type bodyCache struct {
	mu      sync.Mutex
	entries map[string][]part
	size    int
}

const bodyCacheBytes = 2 << 20

// get returns what draw made for that key.
func (c *bodyCache) get(key string, draw func() []part) []part {
	c.mu.Lock()
	parts, ok := c.entries[key]
	c.mu.Unlock()
	if ok {
		return parts
	}
	parts = draw()
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.entries == nil || c.size > bodyCacheBytes {
		c.entries, c.size = map[string][]part{}, 0
	}
	c.entries[key] = parts
	for _, p := range parts {
		c.size += len(p.HTML) + len(p.Diagram) + 100
	}
	return parts
}

// parts draws a Markdown or Mermaid body.
func (c *bodyCache) parts(source string, format state.Format, sc scope) []part {
	if strings.TrimSpace(source) == "" {
		return nil
	}
	if body.FormatOf(source, body.Format(format)) == body.Mermaid {
		return []part{{HTML: diagramHTML(source, sc), Diagram: source}}
	}
	return c.get(digest(source, string(sc.Thread), sc.Prefix), func() []part { return markdownParts(source, sc) })
}
