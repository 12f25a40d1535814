// Package tui is the terminal view: the pane beside the agent, and the same
// drawing printed once. Start at [Run] and [Show].
//
// Update does no I/O. A key's actions are previewed with the rules of package
// state, so that the screen and the next key see their effect at once, and then
// go to the disk through one ordered queue. What the queue reads back replaces
// the preview as soon as it has caught up. Bodies, code and diffs are drawn by
// commands, into a cache.
//
// A thread is written as a page at every key, from those drawings. The page has stops
// (spot.go), which the cursor in the text moves over (point*.go). Code and diffs are listings,
// whose rows are only counted until they come near the screen (listing.go, stretch.go).
//
// One table, in keys*.go, drives dispatch, the footer, the help and docs/pane.md.
// A new key is a row there. A new screen or prompt is a type that implements
// mode, and a scope for its rows.
package tui
