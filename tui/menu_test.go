package tui

import (
	"slices"
	"testing"
)

func TestTypingNarrowsAMenuToTheBestMatchesFirst(t *testing.T) {
	t.Parallel()
	items := []item{
		{label: "shop-api-v2", detail: "~/a"},
		{label: "shop-api", detail: "~/work/clients/acme/services/shop-api"},
		{label: "Workshop notes", detail: "archived"},
		{label: "Café", detail: "a\x00b"},
	}
	for query, want := range map[string][]string{
		" ":          {"shop-api-v2", "shop-api", "Workshop notes", "Café"},
		"shop":       {"shop-api-v2", "shop-api", "Workshop notes"},
		"SHOP-API":   {"shop-api", "shop-api-v2"},
		"shpv2":      {"shop-api-v2"},
		"notes shop": {"Workshop notes"},
		"acme":       {"shop-api"},
		"CAFÉ b":     {"Café"},
		"zebra":      nil,
	} {
		var got []string
		for _, it := range narrow(items, query) {
			got = append(got, it.label)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q gives %q, want %q", query, got, want)
		}
	}
}
