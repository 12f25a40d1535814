// Package clients connects yourcall to the coding agents on this machine, by
// their own commands and by editing their settings. Start at known.go, which
// says what each one needs. The plugin in mcp/plugin is written from the same table.
//
// The files are the person's. An edit splices text, so comments, order and
// layout stay; a file that cannot be parsed is left alone, and so is every
// other file of that client; and disconnecting gives back the bytes that were
// there before.
package clients
