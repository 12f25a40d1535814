// Package render turns text that someone else wrote into lines for a terminal.
// Start at [Body]. glamour styles Markdown's prose, a block at a time; layout,
// tables, code, diffs and diagrams are this package's.
//
// It keeps two promises. Drawing never removes information: what cannot be
// drawn is shown as its source. And text never acts on the terminal: the only
// control sequences in a line are styles and links to the web or to mail, which end
// before the line does. Every function may be called from any goroutine.
package render
