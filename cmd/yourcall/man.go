package main

import (
	"fmt"
	"io"
	"os"
	"strings"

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
		Run:    func(cmd *cobra.Command, _ []string) { writeManual(os.Stdout, cmd.Root()) },
	}
}

func writeManual(w io.Writer, root *cobra.Command) {
	fmt.Fprintf(w, ".TH YOURCALL 1 \"\" \"yourcall %s\" \"User Commands\"\n.nh\n.ad l\n", root.Version)
	fmt.Fprintf(w, ".SH NAME\nyourcall \\- %s\n", roff(root.Short))
	fmt.Fprint(w, ".SH SYNOPSIS\n.B yourcall\n[\\fIcommand\\fR] [\\fIflags\\fR]\n")
	fmt.Fprintf(w, ".SH DESCRIPTION\n%s\n.PP\nIn the pane, ? lists the keys.\n.SH OPTIONS\n", roff(root.Long))
	writeFlags(w, root.PersistentFlags())
	fmt.Fprint(w, ".SH COMMANDS\n")
	writeCommands(w, root)
	fmt.Fprint(w, ".SH ENVIRONMENT\nYOURCALL_HOME names the directory for yourcall's files.\n"+
		"A setting comes from a flag, then from YOURCALL_ and its name in capitals, then from config.toml.\n")
	fmt.Fprintf(w, "The settings are %s.\nNO_COLOR, VISUAL, EDITOR and BROWSER are honoured.\n", roff(strings.Join(config.Keys(), ", ")))
	fmt.Fprint(w, ".SH FILES\n.TP\n.I ~/.yourcall/config.toml\nThe settings.\n.TP\n.I ~/.yourcall/sessions/\nOne JSON file for each session.\n")
	fmt.Fprint(w, ".SH EXIT STATUS\n0 on success, 1 on failure, 2 on wrong usage.\n")
}

func writeCommands(w io.Writer, parent *cobra.Command) {
	for _, cmd := range parent.Commands() {
		if !cmd.IsAvailableCommand() {
			continue
		}
		fmt.Fprintf(w, ".SS %s\n", roff(parent.CommandPath()+" "+cmd.Use))
		if cmd.Name() == "completion" { // Each shell's own help is a page long.
			fmt.Fprint(w, "Print the completions for bash, zsh, fish or powershell.\n")
			continue
		}
		if !strings.HasPrefix(cmd.Long, cmd.Short) {
			fmt.Fprintf(w, "%s.\n", roff(cmd.Short))
		}
		if cmd.Long != "" {
			fmt.Fprintf(w, "%s\n", roff(cmd.Long))
		}
		if cmd.Example != "" {
			fmt.Fprintf(w, ".PP\n.nf\n%s\n.fi\n", roff(cmd.Example))
		}
		writeFlags(w, cmd.LocalFlags())
		writeCommands(w, cmd)
	}
}

func writeFlags(w io.Writer, flags *pflag.FlagSet) {
	flags.VisitAll(func(f *pflag.Flag) {
		if value, usage := pflag.UnquoteUsage(f); !f.Hidden && f.Name != "help" {
			fmt.Fprintf(w, ".TP\n\\fB%s\\fR \\fI%s\\fR\n%s\n", roff("--"+f.Name), roff(value), roff(usage))
		}
	})
}

// roff escapes text, so that no line of it reads as a request.
func roff(text string) string {
	return strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, `"`, `\(dq`, "`", `\(ga`, "…", "...", "\n.", "\n\\&.", "\n\n", "\n.PP\n").Replace(text)
}
