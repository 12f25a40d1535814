// Package look styles, measures, cuts and wraps the short pieces of text that the pane's screens are made of.
package look
