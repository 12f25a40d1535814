package report

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/body"
	"github.com/yourcall-mcp/yourcall/state/lists"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// logStyle is how one format of the log writes a text, and a chosen label.
type logStyle struct{ plain, chosen func(string) string }

// logText puts a text on one line, and leaves out what is past a paragraph's length.
func logText(s string) string {
	const most = 400
	return text.Cut(text.OneLine(s), most)
}

// LogLine is an entry on one line, without its time and its id.
func LogLine(e state.LogEntry) string {
	style := logStyle{logText, logText}
	line := logText(e.Question) + " → " + style.answer(e)
	if len(e.Remarks) > 0 {
		line += " · comments: " + strings.Join(lists.Map(e.Remarks, logText), "; ")
	}
	if len(e.Rejected) > 0 {
		line += " · rejected: " + strings.Join(style.rejections(e), "; ")
	}
	if e.Commit != "" {
		line += " · commit " + shortCommit(e.Commit)
	}
	return line
}

func (s logStyle) answer(e state.LogEntry) string {
	parts := []string{s.reply(e.LogReply)}
	for _, r := range e.FollowUps {
		if said := s.reply(r); said != "" {
			parts = append(parts, "then "+said+", to “"+s.plain(text.Clip(r.To))+"”")
		}
	}
	if len(e.Comments) > 0 && parts[0] == "" {
		parts = append(parts, text.Count(len(e.Comments), "comment"))
	}
	if e.Images > 0 {
		parts = append(parts, text.Count(e.Images, "image"))
	}
	if len(e.Differs) > 0 {
		parts = append(parts, "changed afterwards: "+s.plain(strings.Join(e.Differs, ", ")))
	}
	line := strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "; ")
	switch {
	case line == "":
		return "Resolved"
	case e.Accepted:
		return line + " (accepted since)"
	case e.Status == state.Deferred:
		return line + " (deferred since)"
	case e.Unanswered:
		return line + " (open again)"
	}
	return line
}

func (s logStyle) reply(r state.LogReply) string {
	labels := make([]string, len(r.Chosen))
	for i, label := range r.Chosen {
		labels[i] = s.chosen(label)
	}
	line := strings.Join(labels, ", ")
	if r.Words != "" {
		line = strings.TrimPrefix(line+": “"+s.plain(r.Words)+"”", ": ")
	}
	if line == "" || r.ForRound == "" {
		return line
	}
	return line + " (" + r.ForRound + ")"
}

func (s logStyle) rejections(e state.LogEntry) []string {
	list := make([]string, len(e.Rejected))
	for i, r := range e.Rejected {
		list[i] = s.plain(r.Label)
		if r.Reason != "" {
			list[i] += " (" + s.plain(r.Reason) + ")"
		}
	}
	return list
}

// shortCommit leaves alone what is no hash, such as a tag.
func shortCommit(commit string) string {
	const digits = 10
	if len(commit) > digits && strings.Trim(commit, "0123456789abcdef") == "" {
		return commit[:digits]
	}
	return commit
}

// withoutMentions sets a word such as @Override as code, since in a pull request it would notify a stranger.
func withoutMentions(line string) string {
	if !strings.Contains(line, "@") {
		return line
	}
	codeOrMention := regexp.MustCompile("`+[^`]*`+|\\S*://\\S*|\\B@[\\w/-]*\\w")
	return codeOrMention.ReplaceAllStringFunc(line, func(found string) string {
		if found[0] != '@' {
			return found
		}
		return "`" + found + "`"
	})
}

// LogMarkdown returns the entries as a table in GitHub's Markdown, without the ids that mean nothing
// outside this home and without empty columns. With named, each row names its session.
// An image or a tag in any text stays text.
func LogMarkdown(entries []state.LogEntry, named bool) string {
	if len(entries) == 0 {
		return ""
	}
	cell := func(s string) string { return tableCell(withoutMentions(logText(s))) }
	style := logStyle{cell, func(label string) string { return "**" + cell(label) + "**" }}
	columns := []struct {
		heading string
		value   func(state.LogEntry) string
	}{
		{"Date", func(e state.LogEntry) string { return e.At.Local().Format(time.DateOnly) }},
		{"Project", func(e state.LogEntry) string { return cell(e.Name) }},
		{"Question", func(e state.LogEntry) string { return cell(e.Question) }},
		{"Answer", style.answer},
		{"Comments", func(e state.LogEntry) string { return strings.Join(lists.Map(e.Remarks, cell), "<br>") }},
		{"Rejected", func(e state.LogEntry) string { return strings.Join(style.rejections(e), "<br>") }},
		{"Commit", func(e state.LogEntry) string { return cell(shortCommit(e.Commit)) }}, // GitHub links a bare hash.
	}
	rows := make([]string, 2+len(entries))
	for _, c := range columns {
		if c.heading == "Project" && !named || !slices.ContainsFunc(entries, func(e state.LogEntry) bool { return c.value(e) != "" }) {
			continue
		}
		rows[0] += fmt.Sprintf("| %s ", c.heading)
		rows[1] += "|---"
		for i, e := range entries {
			rows[2+i] += fmt.Sprintf("| %s ", body.InertLine(c.value(e)))
		}
	}
	return text.Visible(strings.Join(rows, "|\n") + "|\n")
}
