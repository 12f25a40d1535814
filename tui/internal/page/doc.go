// Package page writes a thread, or anything else that is read, as rows for the screen. Start at [Maker] and [Page.Thread].
//
// A page is written again at every key, from drawings that are made off the key path and kept in a
// cache. It has stops, which the cursor in the text moves over (address.go). Code and diffs are
// listings, whose rows are only counted until they come near the screen (listing.go).
package page
