package main

import "github.com/spf13/cobra"

// addCommands gives root its commands, in the groups and the order of its help.
func (a *app) addCommands(root *cobra.Command) {
	cobra.EnableCommandSorting = false
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title})
		for _, cmd := range commands {
			cmd.GroupID = title
		}
		root.AddCommand(commands...)
	}
	const other = "Other:"
	group("First steps:", a.demoCommand(), a.setupCommand(), a.doctorCommand())
	group("Start a thread yourself:", a.reviewCommand(), a.askCommand())
	group("See what is there:", a.inboxCommand(), a.openCommand(), a.showCommand(), a.listCommand(), a.statusCommand())
	group("Answer without the pane:", a.replyCommand(), a.commentCommand(), a.eliminateCommand(), a.recommendCommand(), a.noteCommand(), a.sendCommand())
	group("Keep a record:", a.logCommand(), a.exportCommand(), a.importCommand(), a.backupCommand(), a.closeCommand(), a.pruneCommand())
	group("Lead a team:", a.leadCommand(), a.decisionsCommand())
	group("Servers, which start by themselves:", a.mcpCommand(), a.hookCommand(), a.webCommand())
	group(other, manCommand(), versionCommand())
	root.SetHelpCommandGroupID(other)
	root.SetCompletionCommandGroupID(other)
}
