package web

import (
	"io/fs"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yourcall-mcp/yourcall/state"
)

// sources joins the package's files that match, apart from tests and those left out.
func sources(t *testing.T, patterns string, leftOut ...string) string {
	t.Helper()
	var all strings.Builder
	for pattern := range strings.FieldsSeq(patterns) {
		names, err := fs.Glob(os.DirFS("."), pattern)
		must(t, err)
		for _, name := range names {
			if strings.HasSuffix(name, "_test.go") || slices.Contains(leftOut, name) {
				continue
			}
			data, err := os.ReadFile(name)
			must(t, err)
			all.Write(data)
		}
	}
	return all.String()
}

// captured joins the first group of each match, a line each.
func captured(text, pattern string) string {
	var all []string
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		all = append(all, match[1])
	}
	return strings.Join(all, "\n") + "\n"
}

// sameNames compares two lists of names, in whatever order and however often they stand there.
func sameNames(t *testing.T, one, ones, other, others string) {
	t.Helper()
	equal(t, one+" has no names", len(strings.Fields(ones)) == 0, false)
	equal(t, "in "+one+", and not in "+other, namesMissing(ones, others), "")
	equal(t, "in "+other+", and not in "+one, namesMissing(others, ones), "")
}

func namesMissing(names, from string) string {
	known := strings.Fields(from)
	return strings.Join(slices.DeleteFunc(strings.Fields(names), func(name string) bool { return slices.Contains(known, name) }), " ")
}

const quotedName = `"([a-z-]+)"`

// namesInMarkup returns the actions that buttons and forms name, also in the branches of a template's condition.
func namesInMarkup(markup string) string {
	return regexp.MustCompile(`\{\{.*?\}\}`).ReplaceAllString(captured(markup, `data-(?:do|submit)="([^"]*)"`), " ")
}

// namesInTable returns the actions in a script's table.
func namesInTable(script string) string {
	return captured(captured(script, `(?s)\nconst actions = \{(.*?)\n\};`), `(?m)^  "?([a-z-]+)"?[:,]`)
}

// namesBound returns the actions that have keys.
func namesBound(script string) string {
	rows := regexp.MustCompile(`: "[^"]*"`).ReplaceAllString(captured(script, `\b(?:keys|dialogKeys)(?::| =) \{ (.*?) \}`), "")
	return captured(rows, `([a-z-]+)`)
}

func TestButtonsFormsAndKeysNameJustTheActionsOfTheirPage(t *testing.T) {
	t.Parallel()
	// The templates of the decisions' page come first in their file, and the rest are parts of a thread.
	decisionsPage, threadParts, found := strings.Cut(sources(t, "templates/decisions.html"), `{{define "askers"}}`)
	equal(t, "the end of the decisions' page is found", found, true)
	decisions := sources(t, "static/decisions/decisions.js")
	sameNames(t, "the decisions' table", namesInTable(decisions), "their page", namesInMarkup(decisionsPage)+namesBound(decisions))

	table := namesInTable(sources(t, "static/session/actions.js"))
	drawn := namesInMarkup(threadParts + sources(t, "templates/*.html *.go", "templates/decisions.html"))
	scripts := sources(t, "static/*/*.js static/*/*.css")
	made := captured(captured(scripts, `dataset\.do = (.*)`), quotedName)
	sameNames(t, "the session's table", table, "its page", drawn+made+namesBound(sources(t, "static/session/keys.js static/session/table.js")))
	equal(t, "in a selector, and never drawn", namesMissing(captured(scripts, `\[data-do="?([a-z-]+)`), drawn), "")
}

func TestThePageAndTheMirrorKnowTheSameActions(t *testing.T) {
	t.Parallel()
	served := strings.Join(slices.Collect(maps.Keys(actionTable())), " ")
	client := sources(t, "static/mirror/api.js")
	sameNames(t, "the mirror's table", served, "RequestName", captured(captured(client, `@typedef \{([^}]*)\} RequestName`), quotedName))

	asked := captured(captured(sources(t, "static/*/*.js"), `\bdo: ([^,}]*)`), quotedName)
	sameNames(t, "the mirror's table", served, "the page's requests", asked)

	spanning := ""
	for name, action := range actionTable() {
		if action.spansSessions {
			spanning += name + " "
		}
	}
	sameNames(t, "those that span sessions", spanning, "the inbox's requests", captured(captured(client, `inbox && \[(.*?)\]`), quotedName))
}

func TestTheInboxRefusesAnActionOfOneSession(t *testing.T) {
	t.Parallel()
	refusal := newFixture(t).request("POST", "/api/inbox/actions", `{"do":"discard","thread":"T1"}`)
	equal(t, "the status", refusal.status, 400)
	contains(t, refusal.body, "is done in one session")
}

func TestWakingIsLeftToTheHost(t *testing.T) {
	f := newFixture(t)
	wake := func() answer { return f.request("POST", "/api/sessions/SESSION/actions", `{"do":"wake"}`) }
	contains(t, wake().body, "No agent can be woken from here.")
	f.stop()
	f.serve(Options{Wake: func(ref state.Ref) (string, error) { return "Woke those of " + ref.ID, nil }})
	contains(t, wake().body, "Woke those of "+f.ref.ID)
}
