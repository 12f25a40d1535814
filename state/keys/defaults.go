package keys

// screens are where a binding is in force, in either view. Two bindings can share a key if they have none in common.
type screens uint

const (
	list screens = 1 << iota
	text
	sending
	decisions
	// writing is any field, where a key that types is always typed.
	writing
	pager
	// prompt waits for the key that completes another.
	prompt
	diagram
	mockup

	thread     = list | text
	scrolling  = thread | sending | decisions | pager
	everywhere = ^screens(0)
)

// defaults gives each binding's keys, with spaces between. Where two on one screen have the same, the thread on it decides.
func defaults() map[screens]map[string]string {
	return map[screens]map[string]string{
		everywhere:                   {"confirm": "enter", "back": "esc", "interrupt": "ctrl+c", "suspend": "ctrl+z", "redraw": "ctrl+l"},
		everywhere &^ writing:        {"quit": "q", "help": "?"},
		scrolling | diagram | mockup: {"down": "j down", "up": "k up"},
		scrolling | prompt | mockup:  {"page_down": "space pgdown", "page_up": "b pgup", "choose": "1 2 3 4 5 6 7 8 9"},
		scrolling | prompt:           {"next": "tab", "previous": "shift+tab"},
		scrolling:                    {"first": "g home", "last": "G end"},

		thread | pager | diagram | mockup:     {"left": "h left", "right": "l right", "comment": "c"},
		thread | sending | decisions | mockup: {"reply": "e", "discard": "X delete", "send": "s", "undo": "u"},
		thread | sending | mockup:             {"reply_to_last": "E", "ask": "Q", "standing": "S", "one_off": "O"},
		thread | pager:                        {"half_down": "ctrl+d", "half_up": "ctrl+u", "wrap": "W", "copy": "y", "info": "i"},
		thread | decisions:                    {"search": "/", "outline": "o"},
		thread | mockup:                       {"accept_comment": "a", "send_again": "A", "next_comment": ".", "previous_comment": ","},
		thread | diagram:                      {"diagram": "Z", "zoom": "z"},
		thread: {
			"review": "R", "new_version": "U", "wake": "w", "changes": "d", "last_turn": "L", "jump": "f", "side_by_side": "|",
			"next_section": "]", "previous_section": "[", "next_file": "}", "previous_file": "{",
			"next_step": ">", "previous_step": "<", "marked_thread": "T",
		},

		list: {
			"same_answer": "K", "eliminate": "x", "all": "A", "open_location": "f", "browser": "o",
			"sessions": "p", "next_session": "]", "inbox": "I", "terminal": "t",
		},
		list | prompt:         {"resolve": "r", "defer": "d", "recommend": "+"},
		list | sending:        {"note": "n"},
		list | decisions:      {"add": "a", "decisions": "D"},
		list | pager | mockup: {"view": "v"},

		text: {
			"strike": "x", "replace": "r", "revert": "B", "range": "v", "extend_down": "J shift+down", "extend_up": "K shift+up",
			"mark_read": "m", "next_match": "n", "previous_match": "N", "open_line": "F",
		},
		text | diagram: {"more": "+ =", "less": "-"},
		sending:        {"send_one": ">", "keep_back": "-", "include": "+"},
		decisions:      {"edit_question": "Q", "edit_wordings": "W", "edit_topic": "t", "retire": "r", "uphold": "p", "restore": "u", "correct": "c"},
		writing: {
			"new_line": "ctrl+j shift+enter alt+enter", "editor": "ctrl+o", "attach": "ctrl+v", "detach": "ctrl+x", "saved_replies": "ctrl+r", "next_field": "tab",
			"menu_down": "down ctrl+n tab", "menu_up": "up ctrl+p shift+tab", "scroll_down": "pgdown", "scroll_up": "pgup",
		},
		diagram: {"fit": "0"},
		mockup:  {"device": "W", "before_after": "B"},
	}
}
