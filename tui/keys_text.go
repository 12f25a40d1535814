package tui

import (
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
	"github.com/yourcall-mcp/yourcall/tui/internal/page"
)

const textGroup = "With the cursor in the text"

// onShown is for a key in the text, which acts on the version that is on screen.
func onShown(f func(*model, *state.Thread)) func(*model, string) {
	return func(m *model, _ string) { f(m, m.shown()) }
}

// byWay is for a pair of keys that go in opposite directions.
func byWay(f func(*model, int)) func(*model, string) {
	return func(m *model, key string) { f(m, way(key)) }
}

// hint is a row that only adds to the footer.
func hint(in scope, words string, rank int, when func(*model) bool) binding {
	return binding{in: in}.footer(words, rank, when)
}

// onRule moves a row's hint from the footer to the rule above it, which teaches how to move about in the text.
func (b binding) onRule() binding {
	b.ruled = true
	return b
}

// onlyIf lets a later row have the key unless the condition holds.
func (b binding) onlyIf(holds func(*model) bool) binding {
	b.only = holds
	return b
}

func onReview(m *model) bool { t := m.current(); return t != nil && t.Reviews() }

func not(holds func(*model) bool) func(*model) bool { return func(m *model) bool { return !holds(m) } }

func textKeys() []binding {
	ranging := func(m *model) bool { return m.reading.cursor.ranging() }
	unsent, pending := onCommentThat(isUnsent), onCommentThat((*state.Placed).Pending)
	on := func(holds func(page.Stop) bool) func(*model) bool {
		return func(m *model) bool { return m.reading.pointing() && holds(m.reading.selection()[0]) }
	}
	opens := on(func(s page.Stop) bool { return s.Kind == page.OnEntry || s.Kind == page.OnFile && s.File.Title.Folded })
	onLine := on(func(s page.Stop) bool { return s.Kind == page.OnLines || s.Kind == page.OnNode })
	canChange := func(m *model) bool { return onLine(m) && (ranging(m) || !m.reading.under().Old) }
	hasHunks := has(func(s page.Stop) bool { return s.StartsHunk })
	return group(textGroup,
		bind(inText, "j k down up", "j k", "next, previous paragraph, item, row, line, node or comment", byWay((*model).step)),
		bind(inText, "a", "a", "accept a comment as dealt with, and go to the next one; again to take that back", onShown((*model).accept)).
			footer("a dealt with", 9, pending),
		bind(inText, "A", "A", "stage a comment to be sent again", onShown((*model).sendAgain)).footer("A send again", 9, pending),
		bind(inText, "c enter", "c Enter", "comment, or edit the unsent comment that is here", onShown((*model).comment)).
			footer("c comment", 8, func(m *model) bool { return !unsent(m) && !opens(m) }),
		hint(inText, "c edit", 9, unsent),
		hint(inText, "Enter open", 9, opens),
		bind(inText, "X delete", "X", "drop the unsent comment that is here", onShown((*model).drop)).footer("X drop", 8, unsent),
		bind(inText, "x", "x", "strike the lines out, or take that back", onShown((*model).strike)).footer("x strike", 7, canChange),
		bind(inText, "r", "r", "suggest a replacement, starting from the lines as they are", onShown((*model).suggest)).
			footer("r replace", 7, canChange),
		bind(inText, "v", "v", "start or end a range", call((*model).toggleRange)).
			footer("v range", 5, func(m *model) bool { return onLine(m) && !ranging(m) }),
		bind(inText, "J K shift+down shift+up", "J K", "extend the range down, up", byWay((*model).extendRange)).footer("j/k extend", 8, ranging),
		bind(inText, "m", "m", "mark the file as read, which folds it, and go to the next", onShown((*model).markRead)).
			footer("m file read", 7, canMarkRead),
		bind(inText, "d", "d", "switch between what changed since you looked and the whole", call((*model).flip)).
			footer("d whole", 7, showsChanges),
		hint(inText, "d changes", 7, func(m *model) bool { return hasChanges(m) && !showsChanges(m) }),
		bind(inText, "f", "f", "then the letter beside a line on screen: comment there", call(func(m *model) { m.mode = jump{} })).
			footer("f jump", 9, nil).onRule(),
		bind(inText, "/", "/", "search; a capital makes case count", call((*model).openSearch)).footer("/ search", 7, nil).onRule(),
		bind(inText, "n N", "n N", "next, previous match", byWay((*model).searchAgain)).
			footer("n next", 8, func(m *model) bool { return m.reading.search != "" }).onRule(),
		bind(inText, "o", "o", "the outline: headings, nodes and files", call((*model).openOutline)).
			footer("o outline", 5, has(func(s page.Stop) bool { return s.Label != "" })).onRule(),
		bind(inText, "] [", "] [", "next, previous heading or hunk", byWay(func(m *model, by int) { m.goBy(by, "heading or hunk", startsSection) })).
			footer("] hunk", 6, hasHunks).onRule(),
		hint(inText, "] heading", 4, func(m *model) bool { return !hasHunks(m) && has(startsSection)(m) }).onRule(),
		bind(inText, "} {", "} {", "next, previous file", byWay(func(m *model, by int) { m.goBy(by, "file", startsFile) })).
			footer("} file", 6, has(startsFile)).onRule(),
		bind(inText, "tab shift+tab", "Tab Shift-Tab", "next, previous comment", byWay((*model).goToComment)).
			footer("Tab comments", 6, has(isComment)).onRule(),
		bind(inText, "g G home end", "g G", "the start, the end", byWay((*model).goToEnd)),
		bind(inText, "+ =", "+", "show more lines around the changes, or unfold the file", call((*model).showMore)).
			footer("+ more", 7, canShowMore).onRule(),
		bind(inText, "-", "-", "show the usual lines again, or fold the file", call((*model).showLess)),
		bind(inText, "F", "F", "open the file at this line in your editor", onShown((*model).openFileUnder)).waits(),
		bind(inText, "esc", "Esc", "end the range, or go back to the list", call((*model).leaveText)).footer("Esc list", 6, not(ranging)),
		hint(inText, "Esc cancel", 6, ranging),
	)
}

// reviewThreadKeys make a review readable from the list. They come before the list's own rows for those keys.
func reviewThreadKeys() []binding {
	filled := func(m *model) bool { return m.reading.filled }
	searches := func(m *model) bool { return onReview(m) && !filtered(m) }
	jumps := func(m *model) bool { return onReview(m) && m.current().Location == "" }
	comments := func(m *model) bool { return onReview(m) && has(isComment)(m) }
	return []binding{
		bind(inList, "f", "", "", pointAnd).onlyIf(jumps).footer("f jump", 9, jumps).onRule(),
		bind(inList, "/", "", "", pointAnd).onlyIf(searches).footer("/ search", 8, searches).onRule(),
		bind(inList, "} { [", "", "", pointAnd).onlyIf(onReview).
			footer("} file", 6, func(m *model) bool { return onReview(m) && has(startsFile)(m) }).onRule(),
		bind(inList, "]", "", "", pointAnd).onlyIf(func(m *model) bool { return onReview(m) && m.elsewhere() == 0 }),
		bind(inList, "tab shift+tab", "", "", pointAnd).onlyIf(comments).footer("Tab comments", 7, comments).onRule(),
		bind(inList, "a A", "", "", onThread((*model).point)).onlyIf(func(m *model) bool { return filled(m) && toCheck(m) }),
		bind(inList, "d", "", "", pointAnd).onlyIf(func(m *model) bool { return filled(m) && hasChanges(m) }),
		bind(inList, "j k down up", "", "", byWay((*model).scroll)).onlyIf(filled),
		bind(inList, "g G home end", "", "", byWay(func(m *model, by int) { m.scroll(by * look.Far / 2) })).onlyIf(filled),
	}
}

func textPromptKeys() []binding {
	labels := strings.Join(strings.Split(jumpLabels, ""), " ")
	return []binding{
		bind(inJump, labels, "", "", func(m *model, key string) { m.jumpTo(m.shown(), key) }).footer("a-Z the letter beside a line", 9, nil),
		bind(inJump, "space pgdown pgup", "", "", byWay((*model).scrollPages)).footer("Space page", 7, nil),
		bind(inJump, "esc", "", "", call((*model).browse)).footer("Esc cancel", 5, nil),

		bind(inSearch, "enter", "", "", onMode((*searching).confirm)).footer("Enter go there", 9, nil),
		bind(inSearch, "esc", "", "", onMode((*searching).cancel)).footer("Esc back", 8, nil),
	}
}
