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

// palette holds each ink for a light and for a dark background.
var palette = [...]struct{ light, dark uint32 }{
	accent:       {0x4a4fd0, 0x9aa8ff},
	muted:        {0x626873, 0x9aa0ab},
	faint:        {0xa9aeb8, 0x5a606b},
	selection:    {0xe4e6f0, 0x30333d},
	red:          {0xc42b35, 0xff7f86},
	orange:       {0xb04f00, 0xffa866},
	yellow:       {0x866600, 0xe6c868},
	green:        {0x1d7a35, 0x84d18a},
	teal:         {0x00757d, 0x66d0cc},
	blue:         {0x1662c4, 0x75b7ff},
	purple:       {0x8040c0, 0xc9a0ff},
	pink:         {0xb82d7d, 0xf794c8},
	addedWords:   {0xd3f5d8, 0x14501e},
	removedWords: {0xffdcdc, 0x5f1a1e},
}

func (t Theme) color(i ink) color.Color {
	if t.NoColor || i == 0 {
		return lipgloss.NoColor{}
	}
	rgb := palette[i].light
	if t.Dark {
		rgb = palette[i].dark
	}
	return color.RGBA{R: uint8(rgb >> 16), G: uint8(rgb >> 8), B: uint8(rgb), A: 0xff}
}

// Accent is for what has the focus, for keys and for headings.
func (t Theme) Accent() color.Color { return t.color(accent) }

// Muted is for secondary text, which is still easy to read.
func (t Theme) Muted() color.Color { return t.color(muted) }

// Faint is for rules and borders. It is too weak for words.
func (t Theme) Faint() color.Color { return t.color(faint) }

// Good is for pros, selections and success.
func (t Theme) Good() color.Color { return t.color(green) }

// Bad is for cons, eliminations and errors.
func (t Theme) Bad() color.Color { return t.color(red) }

// Warning is for flags and recommendations.
func (t Theme) Warning() color.Color { return t.color(yellow) }

// Selection is the background of the row under the cursor.
func (t Theme) Selection() color.Color { return t.color(selection) }

// Hue returns the colour for a name that state.TagHue gave.
func (t Theme) Hue(name string) color.Color {
	hues := map[string]ink{
		"red": red, "orange": orange, "yellow": yellow, "grey": muted, "green": green,
		"teal": teal, "blue": blue, "purple": purple, "pink": pink,
	}
	return t.color(hues[name])
}
