// Command yourcall gives a coding agent's questions a place: a pane beside it,
// where a person answers with a key each.
//
// This package holds the commands, a file for each job, and the wiring between the
// packages that may not import each other. Start at main.go. What stands alone is
// under internal: the settings, the hooks, the plan store and the clients' set-up.
// docs/commands.md is the reference.
package main
