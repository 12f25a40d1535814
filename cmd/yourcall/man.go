package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/cpuguy83/go-md2man/v2/md2man"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/yourcall-mcp/yourcall/cmd/yourcall/internal/config"
)

// manCommand writes the manual page from the commands' own help, so the two cannot differ.
func manCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "man",
		Short:  "Print the manual page",
		Hidden: true,
		Args:   cobra.NoArgs,
		Run:    func(cmd *cobra.Command, _ []string) { fmt.Print(manualPage(cmd.Root())) },
	}
}

// manualPage returns the page as roff. It is put together as Markdown, which md2man converts.
func manualPage(root *cobra.Command) string {
	var page strings.Builder
	fmt.Fprintf(&page, manualStart, root.Version, literal(root.Short), literal(root.Long))
	writeFlags(&page, root.PersistentFlags())
	page.WriteString("## COMMANDS\n\n")
	writeCommands(&page, root)
	fmt.Fprintf(&page, manualEnd, literal(strings.Join(config.Keys(), ", ")))
	roff := string(md2man.Render([]byte(page.String())))
	// groff may set these as typographic signs, and a flag or an example copied from the page would not work.
	roff = strings.NewReplacer(`\-`, `\-`, "-", `\-`, "'", `\(aq`, "`", `\(ga`).Replace(roff)
	// The title goes first, since it would turn hyphenation on again. HY keeps that off after an example.
	title, rest, _ := strings.Cut(strings.TrimPrefix(roff, ".nh\n"), "\n")
	return title + "\n.nr HY 0\n.nh\n.ad l\n" + rest
}

const manualStart = `# YOURCALL 1 "" "yourcall %s" "User Commands"

## NAME

yourcall - %s

## SYNOPSIS

**yourcall** [*command*] [*flags*]

## DESCRIPTION

%s

In the pane, ? lists the keys.

## OPTIONS

`

const manualEnd = `## ENVIRONMENT

YOURCALL\_HOME names the directory for yourcall's files.
A setting comes from a flag, then from YOURCALL\_ and its name in capitals, then from config.toml.
The settings are %s.
NO\_COLOR, VISUAL, EDITOR and BROWSER are honoured.

## FILES

*~/.yourcall/config.toml*
: The settings.

*~/.yourcall/sessions/*
: One JSON file for each session.

## EXIT STATUS

0 on success, 1 on failure, 2 on wrong usage.
`

func writeCommands(w io.Writer, parent *cobra.Command) {
	for _, cmd := range parent.Commands() {
		if !cmd.IsAvailableCommand() {
			continue
		}
		fmt.Fprintf(w, "### %s %s\n\n", parent.CommandPath(), literal(cmd.Use))
		if cmd.Name() == "completion" { // Each shell's own help is a page long.
			fmt.Fprint(w, "Print the completions for bash, zsh, fish or powershell.\n\n")
			continue
		}
		if !strings.HasPrefix(cmd.Long, cmd.Short) {
			fmt.Fprintf(w, "%s.\n", literal(cmd.Short))
		}
		fmt.Fprintf(w, "%s\n\n", literal(cmd.Long))
		if cmd.Example != "" {
			fmt.Fprintf(w, "```\n%s\n```\n\n", cmd.Example)
		}
		writeFlags(w, cmd.LocalFlags())
		writeCommands(w, cmd)
	}
}

// writeFlags writes a definition list.
func writeFlags(w io.Writer, flags *pflag.FlagSet) {
	flags.VisitAll(func(f *pflag.Flag) {
		if f.Hidden || f.Name == "help" {
			return
		}
		value, usage := pflag.UnquoteUsage(f)
		if value != "" {
			value = " *" + literal(value) + "*"
		}
		fmt.Fprintf(w, "**--%s**%s\n: %s\n\n", f.Name, value, literal(usage))
	})
}

// literal keeps Markdown from reading a help text's signs, such as those in YOURCALL_HOME, as markup.
func literal(text string) string {
	return strings.NewReplacer(`\`, `\\`, "_", `\_`, "*", `\*`, "`", "\\`", "<", `\<`, "[", `\[`).Replace(text)
}
