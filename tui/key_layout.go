package tui

import (
	"slices"
	"unicode"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"
)

// The same keys, on a Russian keyboard and on an American one.
var (
	russianKeys  = []rune("йцукенгшщзхъфывапролджэячсмитьбюЙЦУКЕНГШЩЗХЪФЫВАПРОЛДЖЭЯЧСМИТЬБЮ")
	americanKeys = []rune(`qwertyuiop[]asdfghjkl;'zxcvbnm,.QWERTYUIOP{}ASDFGHJKL:"ZXCVBNM<>`)
)

// inLatin names a key that is held with Ctrl or Alt by its letter if that is Latin, as on a French or a Dvorak keyboard.
// Any other goes by the Latin key in its place, which the terminal gives as its base.
func inLatin(key tea.KeyPressMsg) tea.KeyPressMsg {
	if key.BaseCode != 0 && key.Code < utf8.RuneSelf {
		key.BaseCode = key.Code
	} else if i := slices.Index(russianKeys, key.Code); key.BaseCode == 0 && i >= 0 && key.Mod&tea.ModCtrl != 0 {
		key.BaseCode = americanKeys[i]
	}
	return key
}

// asCommand returns the key of the table that is in the place of one from another layout.
func (t *typing) asCommand(key tea.KeyPressMsg) tea.KeyPressMsg {
	c := character(key)
	i := slices.Index(russianKeys, c)
	if unicode.IsLetter(c) {
		t.russian = i >= 0
	}
	switch {
	case i >= 0:
		c = americanKeys[i]
	case t.russian && c == '.':
		c = '/'
	case t.russian && c == ',':
		c = '?'
	case '！' <= c && c <= '～':
		c += '!' - '！'
	case c == '\u3000':
		c = ' '
	default:
		return key
	}
	return tea.KeyPressMsg{Code: c, Text: string(c)}
}
