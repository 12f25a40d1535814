package body

import (
	"bytes"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	plain "github.com/yourcall-mcp/yourcall/state/text"
)

// This file sees to it that an exported text loads nothing, since an image tells its host who reads
// the page. It goes by the standard's rules and not by [Parse], as the export's reader will.

// lineLead stands before a line, so that the line cannot start a block.
const lineLead = "x "

// InertLine returns Markdown that follows something else on its line, with its images and its HTML as
// text. The few tags that [Parse] draws stay. It is for a line that joins several from [EmbedLine],
// where a link that one leaves open can end in another's code.
func InertLine(line string) string {
	if !strings.ContainsAny(line, "<[`\n") {
		return line
	}
	escaped := escapeLive(lineLead + line)
	if isInert(escaped) && (!strings.Contains(line, "\n") || isInert("- "+escaped)) {
		return escaped[len(lineLead):]
	}
	// An entity is text wherever it stands.
	return strings.NewReplacer("<", "&lt;", "[", "&#91;", "`", "&#96;", "~~~", "&#126;&#126;&#126;").Replace(line)
}

// inertBlocks is [InertLine] for a body, which may follow a list or stand in a quote. Both
// change what its indentation means. It reports false if escapes are not enough.
func inertBlocks(body string) (string, bool) {
	if !strings.ContainsAny(body, "<[`~") {
		return body, true
	}
	body = escapeLive(body)
	if strings.TrimLeft(body, " \t\n") != body && !isInert("- x\n\n"+body) {
		return "", false
	}
	if strings.Contains(body, "\t") && !isInert("> "+strings.ReplaceAll(body, "\n", "\n> ")) {
		return "", false
	}
	return body, isInert(body)
}

// escapeLive puts a backslash before each of the [liveMarks].
func escapeLive(markdown string) string {
	// What was an image's address is text afterwards, and may hold a tag.
	const rounds = 3
	for range rounds {
		marks, _ := liveMarks(markdown) // Whoever escapes also checks the result.
		if len(marks) == 0 {
			break
		}
		var out strings.Builder
		done := 0
		for _, at := range marks {
			out.WriteString(markdown[done:at] + `\`)
			done = at
		}
		markdown = out.String() + markdown[done:]
	}
	return markdown
}

// isInert reports whether Markdown has no image and no foreign tag once it is written out.
func isInert(markdown string) bool {
	// A fence left open would hide this probe, and would turn the next text's code into Markdown.
	probed := plain.Visible(markdown) + "\n\n!["
	marks, sure := liveMarks(probed)
	return sure && slices.Equal(marks, []int{len(probed) - 1})
}

// liveMarks returns, in order, the offset of each [ and < that could open an image or a foreign tag,
// and of the marks that make readers disagree about where those are.
// It is not sure if the text is too much work, or has a block that is [beyondEscapes].
func liveMarks(markdown string) (marks []int, sure bool) {
	defer func() {
		if recover() != nil {
			marks, sure = nil, false
		}
	}()
	source := []byte(markdown)
	finder := new(liveFinder)
	sure = true
	// Tables and footnotes change what is code, and readers differ on what is one of them.
	for _, extended := range []bool{true, false} {
		standard := goldmark.New(goldmark.WithParserOptions(parser.WithInlineParsers(util.Prioritized(finder, -1))))
		if extended {
			extension.Table.Extend(standard)
			standard.Parser().AddOptions(parser.WithBlockParsers(util.Prioritized(extension.NewFootnoteBlockParser(), 999)))
		}
		for n := range descendants(parseGuarded(standard.Parser(), source, 0)) {
			sure = sure && !beyondEscapes(n, source)
		}
	}
	slices.Sort(finder.marks)
	return slices.Compact(finder.marks), sure
}

// beyondEscapes reports whether a block could load something that no backslash would stop.
func beyondEscapes(n ast.Node, source []byte) bool {
	switch n := n.(type) {
	case *ast.HTMLBlock:
		return hasForeignTag(n.Lines().Value(source))
	case *ast.CodeBlock:
		return n.Parent().Kind() == gfm.KindFootnote // GitHub counts a footnote's indentation in another way.
	}
	return false
}

var (
	// ownTag matches the tags that [Parse] draws. None takes an address.
	ownTag = pattern(`^(?:</?(?:summary|kbd|code|b|strong|i|em|details(?:\s+open(?:="\w*")?)?\s*)>|(?i:<br ?/?>)|` + joint + `)`)
	// bracketedAddress matches the start of <https://…> or <a@b.c>, which is a link and no tag.
	bracketedAddress = pattern(`^<\w[\w.+-]*[:@]`)
	// labelWithBacktick matches a reference that would take a code span's first backtick, if another text defined it.
	labelWithBacktick = pattern("^\\]\\[(?:[^][\\\\`]|\\\\(?s:.))*\\\\?`")
)

func opensForeignTag(rest []byte) bool {
	opens := len(rest) > 1 && rest[0] == '<' && (letter(rest[1]) || strings.IndexByte("/!?", rest[1]) >= 0)
	return opens && !ownTag().Match(rest)
}

// addressTakesMarks reports whether the : or the . at an offset makes a bare address that runs over a mark.
// GitHub links all up to the next space or <, so an escape or the start of code in there would not count.
func addressTakesMarks(source []byte, at int) bool {
	before, rest := source[:at], source[at:]
	if !bytes.HasPrefix(rest, []byte("://")) && (rest[0] != '.' || !bytes.HasSuffix(before, []byte("www"))) {
		return false
	}
	end := bytes.IndexAny(rest, " \t\n<`\\[")
	return end >= 0 && strings.IndexByte("`\\[", rest[end]) >= 0
}

func hasForeignTag(html []byte) bool {
	for i := range html {
		if opensForeignTag(html[i:]) {
			return true
		}
	}
	return false
}

// liveFinder is an inline parser that only notes marks. The parser shows it none that is in code or escaped.
type liveFinder struct{ marks []int }

// Trigger implements [parser.InlineParser].
func (*liveFinder) Trigger() []byte { return []byte("!<]`:.") }

// Parse notes every ![, since the address of a reference may come from another text of the document.
func (f *liveFinder) Parse(block ast.Node, r text.Reader, pc parser.Context) ast.Node {
	const longestLabel = 1000
	_, at := r.Position()
	rest := r.Source()[at.Start:]
	rest = rest[:min(len(rest), longestLabel)]
	switch {
	case rest[0] == '`':
		return f.codeSpan(block, r, pc)
	case bytes.HasPrefix(rest, []byte("![")), labelWithBacktick().Match(rest):
		f.marks = append(f.marks, at.Start+1)
	case opensForeignTag(rest) && !bracketedAddress().Match(rest), addressTakesMarks(r.Source(), at.Start):
		f.marks = append(f.marks, at.Start)
	}
	return nil
}

// codeSpan notes backticks that open none. After those, GitHub's parser reads some later code spans as Markdown.
func (f *liveFinder) codeSpan(block ast.Node, r text.Reader, pc parser.Context) ast.Node {
	n := parser.NewCodeSpanParser().Parse(block, r, pc)
	if stray, ok := n.(*ast.Text); ok {
		for at := stray.Segment.Start; at < stray.Segment.Stop; at++ {
			f.marks = append(f.marks, at)
		}
	}
	return n
}
