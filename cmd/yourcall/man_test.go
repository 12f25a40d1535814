package main

import (
	"testing"

	"github.com/spf13/cobra"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
)

func TestTheManualPageKeepsAHelpTextsSigns(t *testing.T) {
	t.Parallel()
	const help = "Set A_B, or A_ and a_name, to *all*, <dir> or [x](y)."
	root := &cobra.Command{Use: "yourcall", Short: "Ask", Version: "1.0"}
	sub := &cobra.Command{Use: "try [ID]", Short: "Try", Long: help, Example: "try --to 'a'", Run: func(*cobra.Command, []string) {}}
	sub.Flags().String("to", "", "send it to this `file`")
	root.AddCommand(sub)
	Contains(t, manualPage(root), `yourcall \- Ask`, ".SS yourcall try [ID]", help, `try \-\-to \(aqa\(aq`,
		".TP\n"+`\fB\-\-to\fP \fIfile\fP`+"\nsend it to this file", "YOURCALL_HOME", "pane_side")
}
