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

// The inks. The pane's screens use them too.
const (
	Accent    ink = iota + 1 // what has the focus, keys and headings
	Muted                    // secondary text, which is still easy to read
	Faint                    // rules and borders; it is too weak for words
	Selection                // the background of the row under the cursor
	Red
	Orange
	Yellow
	Green
	Teal
	Blue
	Purple
	Pink
	addedWords
	removedWords
)

// palette holds each ink for a light and for a dark background. All are among
// the 256 colours: under tmux others get rounded, some greys to teal and reds to grey.
var palette = [...]struct{ light, dark uint32 }{
	Accent:       {0x5f5fd7, 0xafafff},
	Muted:        {0x626262, 0x9e9e9e},
	Faint:        {0xb2b2b2, 0x626262},
	Selection:    {0xe4e4e4, 0x303030},
	Red:          {0xd70000, 0xff8787},
	Orange:       {0xaf5f00, 0xffaf5f},
	Yellow:       {0x875f00, 0xffd75f},
	Green:        {0x008700, 0x87d787},
	Teal:         {0x005f5f, 0x5fd7d7},
	Blue:         {0x005fd7, 0x5fafff},
	Purple:       {0x8700af, 0xd787ff},
	Pink:         {0xd70087, 0xffafd7},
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

// Hue returns the colour for a name that hue.OfTag gave.
func (t Theme) Hue(name string) color.Color {
	hues := map[string]ink{
		"red": Red, "orange": Orange, "yellow": Yellow, "grey": Muted, "green": Green,
		"teal": Teal, "blue": Blue, "purple": Purple, "pink": Pink,
	}
	return t.Color(hues[name])
}
