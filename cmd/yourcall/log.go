package main

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/report"
	"github.com/yourcall-mcp/yourcall/tui"
)

func (a *app) logCommand() *cobra.Command {
	formats := []string{"text", "md", "json"}
	var since, format string
	var all bool
	cmd := &cobra.Command{
		Use:   "log [FILTER]",
		Short: "Print what was decided in this repository, newest first",
		Long: "Print a line for each answered thread of this repository: when, the question, what was chosen, what was\n" +
			"rejected and why, and the commit. It covers every worktree, closed sessions and archived threads.\n" +
			"A FILTER (words, tag:x, is:resolved) also searches reasons and comments.",
		Example: "  yourcall log --since 1d\n  yourcall log kafka\n  yourcall log --since 2026-12-01 --format md",
		RunE: func(_ *cobra.Command, args []string) error {
			if format = formatName(format); !slices.Contains(formats, format) {
				return usagef("--format must be text, md or json, not %q.", format)
			}
			if len(args) > 0 && isMinute(since+" "+args[0]) { // The time of a date that was typed without quotes.
				since, args = since+" "+args[0], args[1:]
			}
			query, err := a.logQuery(strings.Join(args, " "), since, all)
			if err != nil {
				return err
			}
			entries, unread := a.store.Log(query)
			if len(entries) == 0 && format != "json" && unread == nil {
				warn(emptyLog(len(args) > 0 || since != "", all))
			}
			if err := printLog(entries, format, all); err != nil {
				return err
			}
			return unread
		},
	}
	cmd.Flags().StringVar(&since, "since", "", "only what was answered since `WHEN`: 3h, 1d, 2w, yesterday or a date")
	cmd.Flags().BoolVar(&all, "all", false, "every project")
	cmd.Flags().StringVar(&format, "format", "text", "`text`, md or json")
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp)) // The flag is there.
	return cmd
}

func (a *app) logQuery(filter, since string, all bool) (q state.LogQuery, err error) {
	if q.Filter, err = state.ParseFilter(filter); err != nil {
		return q, usageError{err}
	}
	if q.Since, err = parseSince(since, time.Now()); err != nil || all {
		return q, err
	}
	if a.Session != "" {
		ref, err := a.existingSession()
		q.Session = ref.ID
		return q, err
	}
	ref, err := a.session()
	q.Project = ref.Project
	return q, err
}

// parseSince reads an age, a day's name or a date. Days are those of now's time zone.
func parseSince(when string, now time.Time) (time.Time, error) {
	when = strings.TrimSpace(when)
	midnight := time.Date(now.Year(), now.Month(), now.Day(), 0, 0, 0, 0, now.Location())
	switch strings.ToLower(when) {
	case "":
		return time.Time{}, nil
	case "today":
		return midnight, nil
	case "yesterday":
		return midnight.AddDate(0, 0, -1), nil
	}
	if age := regexp.MustCompile(`^(\d{1,5})([dw])$`).FindStringSubmatch(strings.ToLower(when)); age != nil {
		n, _ := strconv.Atoi(age[1]) // It is a few digits.
		return now.AddDate(0, 0, -n*map[string]int{"d": 1, "w": 7}[age[2]]), nil
	}
	if age, err := time.ParseDuration(strings.ToLower(when)); err == nil && age >= 0 {
		return now.Add(-age), nil
	}
	for _, layout := range []string{time.DateOnly, minuteLayout, "2006-01-02T15:04", time.DateTime, "2006-01-02T15:04:05", time.RFC3339} {
		if at, err := time.ParseInLocation(layout, when, now.Location()); err == nil {
			return at, nil
		}
	}
	return time.Time{}, usagef("--since takes an age such as 3h, 1d or 2w, today, yesterday, or a date such as %s, not %q.", now.Format(time.DateOnly), when)
}

func emptyLog(narrowed, all bool) string {
	switch {
	case narrowed && all:
		return "No answered thread matches."
	case narrowed:
		return "No answered thread of this repository matches. --all looks in every project."
	case all:
		return "Nothing has been answered yet."
	}
	return "Nothing has been answered in this repository yet. --all looks in every project."
}

func printLog(entries []state.LogEntry, format string, all bool) error {
	switch format {
	case "json":
		return printJSON(entries)
	case "md":
		_, err := fmt.Print(report.LogMarkdown(entries, all))
		return err
	}
	w := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	for _, e := range entries {
		fmt.Fprintf(w, "%s\t%s/%s\t%s\n", localMinute(e.At), e.Session, e.Thread, tui.Clean(report.LogLine(e)))
	}
	return w.Flush()
}

const minuteLayout = "2006-01-02 15:04"

func localMinute(at time.Time) string { return at.Local().Format(minuteLayout) }

func isMinute(when string) bool {
	_, err := time.Parse(minuteLayout, when)
	return err == nil
}
