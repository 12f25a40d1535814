// Package text holds the rules for text from outside: how bytes become text, and
// which characters are unsafe to show. Every view, export and tool result uses them.
package text
