// Package harness lets the tests of any package run the real program, as a person and their agents would.
// Only tests may import it. A package's TestMain calls Main, and each test starts from NewWorld.
//
// Start at world.go. The other files each drive one thing in a World: an agent, tmux, the pane, the mirror,
// Chromium, a hook or the team server. The runs that belong to no one package are in the folders below.
package harness
