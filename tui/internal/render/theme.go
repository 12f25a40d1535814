package render

import (
	"image/color"

	"charm.land/lipgloss/v2"
)

// Theme is the terminal's kind of background, and whether it wants colour.
// Under NoColor every colour is [lipgloss.NoColor]; bold and the like remain.
type Theme struct{ Dark, NoColor bool }

// ink is a colour of the palette. The zero ink is the terminal's own.
type ink uint8

const (
	accent ink = iota + 1
	muted
	faint
	selection
	red
	orange
	yellow
	green
	teal
	blue
	purple
	pink
	addedWords
	removedWords
)

// palette holds each ink for a light and for a dark background. All are among
// the 256 colours: under tmux others get rounded, some greys to teal and reds to grey.
var palette = [...]struct{ light, dark uint32 }{
	accent:       {0x5f5fd7, 0xafafff},
	muted:        {0x626262, 0x9e9e9e},
	faint:        {0xb2b2b2, 0x626262},
	selection:    {0xe4e4e4, 0x303030},
	red:          {0xd70000, 0xff8787},
	orange:       {0xaf5f00, 0xffaf5f},
	yellow:       {0x875f00, 0xffd75f},
	green:        {0x008700, 0x87d787},
	teal:         {0x005f5f, 0x5fd7d7},
	blue:         {0x005fd7, 0x5fafff},
	purple:       {0x8700af, 0xd787ff},
	pink:         {0xd70087, 0xffafd7},
	addedWords:   {0xd7ffd7, 0x005f00},
	removedWords: {0xffd7d7, 0x5f0000},
}

// Color returns an ink as this theme has it.
func (t Theme) Color(i ink) color.Color {
	if t.NoColor || i == 0 {
		return lipgloss.NoColor{}
	}
	rgb := t.rgb(i)
	return color.RGBA{R: uint8(rgb >> 16), G: uint8(rgb >> 8), B: uint8(rgb), A: 0xff}
}

func (t Theme) rgb(i ink) uint32 {
	if t.Dark {
		return palette[i].dark
	}
	return palette[i].light
}

// The inks that the rest of the pane uses.
const (
	Accent    = accent    // what has the focus, keys and headings
	Muted     = muted     // secondary text, which is still easy to read
	Faint     = faint     // rules and borders; it is too weak for words
	Good      = green     // pros, selections and success
	Bad       = red       // cons, eliminations and errors
	Warning   = yellow    // flags and recommendations
	Selection = selection // the background of the row under the cursor
)

// Hue returns the colour for a name that hue.OfTag gave.
func (t Theme) Hue(name string) color.Color {
	hues := map[string]ink{
		"red": red, "orange": orange, "yellow": yellow, "grey": muted, "green": green,
		"teal": teal, "blue": blue, "purple": purple, "pink": pink,
	}
	return t.Color(hues[name])
}
