package body

import (
	"strings"
	"testing"
)

func TestHeadingAnchors(t *testing.T) {
	var anchors Anchors
	for _, c := range [][2]string{
		{"Data model", "data-model"}, {"Data  Model!", "data-model-2"}, {"Data model 3", "data-model-3"}, {"data-model", "data-model-4"},
		{"注文の合計", "注文の合計"}, {"Vec<T> & Ünïcode", "vec-t-ünïcode"}, {"🎉", "section"}, {"", "section-2"},
		{strings.Repeat("abc ", 30), strings.Repeat("abc-", 19) + "abc"},
	} {
		got := anchors.Heading(c[0])
		// A comment is stored under NodeAnchor of its anchor, and must be found again.
		if got != c[1] || NodeAnchor(got) != got {
			t.Errorf("%q has the anchor %q, want %q", c[0], got, c[1])
		}
	}
}

func TestNodeAnchor(t *testing.T) {
	for id, want := range map[string]string{"DB": "DB", "order_api.v2": "order_api.v2", "Web App": "Web-App", "a]\n[b#": "a-b", "[*]": ""} {
		if got := NodeAnchor(id); got != want {
			t.Errorf("%q has the anchor %q, want %q", id, got, want)
		}
	}
}
