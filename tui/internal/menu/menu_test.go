package menu

import (
	"slices"
	"testing"
)

func TestTypingNarrowsAMenuToTheBestMatchesFirst(t *testing.T) {
	t.Parallel()
	items := []Item{
		{Label: "shop-api-v2", Detail: "~/a"},
		{Label: "shop-api", Detail: "~/work/clients/acme/services/shop-api"},
		{Label: "Workshop notes", Detail: "archived"},
		{Label: "Café", Detail: "a\x00b"},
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
			got = append(got, it.Label)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q gives %q, want %q", query, got, want)
		}
	}
}
