// Package markdown holds what goldmark needs in order to parse text from
// outside: a guard on its time and depth, and rules that keep what it would drop.
package markdown
