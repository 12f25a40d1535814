// Package tui is the terminal view: the pane beside the agent, and the same
// drawing printed once. Start at [Run] and [Show]. What is shown is decided in package present.
//
// The model is a shell (model.go, input.go, view.go). It routes input to the top of a stack of
// modes, and performs the actions that they return; package mode has that contract. Under the
// stack is the screen that the pane rests in, which joins a list and a reader (threads.go), and
// answers what is in them (answer.go, write.go). Every other mode is a package in internal.
//
// Update and drawing do no I/O. A key's actions are previewed with the rules of package
// state, so that the screen and the next key see their effect at once, and then
// go to the disk through one ordered queue. What the queue reads back replaces
// the preview as soon as it has caught up. Bodies, code and diffs are drawn by
// commands, into a cache.
//
// The modes' bindings are one table, which drives dispatch, the footer, the help and
// docs/keys.md. A new key is a row in a mode's Keys. A new screen or prompt is a type
// with that method, which some key pushes.
package tui
