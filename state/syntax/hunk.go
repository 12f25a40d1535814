package syntax

import "github.com/yourcall-mcp/yourcall/state/diff"

// Hunk returns the tokens of each of a hunk's lines, in the language of the
// file at path, cut further where words changed. They spell the line's Text, and then
// a ␍ where the hunk changes line endings, which would otherwise not show.
func (h *Highlighter) Hunk(hunk *diff.Hunk, path string) [][]Token {
	tokens := make([][]Token, len(hunk.Lines))
	// Each side is lexed by itself, since the two interleaved are not valid code.
	h.side(tokens, hunk, diff.Added, path)
	h.side(tokens, hunk, diff.Removed, path)
	showEndings := changesEndings(hunk)
	for i, changed := range hunk.ChangedWords() {
		l := &hunk.Lines[i]
		if l.Kind == diff.NoNewline {
			tokens[i] = []Token{{Text: l.Text}}
		}
		tokens[i] = markChanged(tokens[i], changed)
		if showEndings && l.Kind != diff.Context && l.Ending == "\r\n" {
			tokens[i] = append(tokens[i], Token{Text: "␍", Changed: true})
		}
	}
	return tokens
}

// side fills in the tokens of the lines of one kind. The context gets those of the new side.
func (h *Highlighter) side(tokens [][]Token, hunk *diff.Hunk, kind diff.Kind, path string) {
	var indexes []int
	var texts []string
	wanted := 0 // how many of those lines reach the last one that is filled in
	fills := func(k diff.Kind) bool { return k == kind || k == diff.Context && kind == diff.Added }
	for i, l := range hunk.Lines {
		if l.Kind == kind || l.Kind == diff.Context {
			indexes = append(indexes, i)
			texts = append(texts, l.Text)
		}
		if fills(l.Kind) {
			wanted = len(texts)
		}
	}
	for n, line := range h.Lines(texts[:wanted], path) {
		if i := indexes[n]; fills(hunk.Lines[i].Kind) {
			tokens[i] = line
		}
	}
}

// changesEndings reports whether the added and removed lines end in more than one way.
func changesEndings(hunk *diff.Hunk) bool {
	var lf, crlf bool
	for i, l := range hunk.Lines {
		// Before the no-newline mark, the ending is the diff's and not the file's.
		unended := i+1 < len(hunk.Lines) && hunk.Lines[i+1].Kind == diff.NoNewline
		if (l.Kind == diff.Added || l.Kind == diff.Removed) && !unended {
			lf = lf || l.Ending == "\n"
			crlf = crlf || l.Ending == "\r\n"
		}
	}
	return lf && crlf
}

// markChanged cuts a line's tokens at the ends of the ranges, and marks those within.
func markChanged(tokens []Token, changed []diff.Range) []Token {
	if len(changed) == 0 {
		return tokens
	}
	var marked []Token
	at := 0
	for _, token := range tokens {
		for rest := token.Text; rest != ""; {
			if len(changed) > 0 && changed[0].End <= at {
				changed = changed[1:]
			}
			size := len(rest)
			within := len(changed) > 0 && changed[0].Start <= at
			if within {
				size = min(size, changed[0].End-at)
			} else if len(changed) > 0 {
				size = min(size, changed[0].Start-at)
			}
			marked = append(marked, Token{Text: rest[:size], Kind: token.Kind, Changed: within})
			rest = rest[size:]
			at += size
		}
	}
	return marked
}
