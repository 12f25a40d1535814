package tui

import (
	"slices"
	"unicode"

	tea "charm.land/bubbletea/v2"
)

// The same keys, on a Russian keyboard and on an American one.
var (
	russianKeys  = []rune("йцукенгшщзхъфывапролджэячсмитьбюЙЦУКЕНГШЩЗХЪФЫВАПРОЛДЖЭЯЧСМИТЬБЮ")
	americanKeys = []rune(`qwertyuiop[]asdfghjkl;'zxcvbnm,.QWERTYUIOP{}ASDFGHJKL:"ZXCVBNM<>`)
)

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
