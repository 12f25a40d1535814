package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
)

// headingIDs returns the ids that GitHub gives a page's headings.
func headingIDs(page string) (ids []string) {
	for _, m := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(page, -1) {
		ids = append(ids, strings.ReplaceAll(regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(m[1]), ""), " ", "-"))
	}
	return ids
}

func TestEveryLinkInTheManualLeadsSomewhere(t *testing.T) {
	pages, err := filepath.Glob("../../docs/*.md")
	Must(t, err)
	readme := ReadFile(t, "../../README.md")
	for _, page := range pages {
		Contains(t, readme, "(docs/"+filepath.Base(page)+")")
	}
	for _, page := range append(pages, "../../README.md", "../../CHANGELOG.md") {
		prose := regexp.MustCompile("(?s)```.*?```|`!\\[[^`]*`").ReplaceAllString(ReadFile(t, page), "") // An example's image is no link.
		for _, link := range regexp.MustCompile(`\]\(([\w./-]*)(?:#([^)]*))?\)`).FindAllStringSubmatch(prose, -1) {
			target := page
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
			}
			if data, err := os.ReadFile(target); err != nil || link[2] != "" && !slices.Contains(headingIDs(string(data)), link[2]) {
				t.Errorf("%s has a dead link: %s", filepath.Base(page), link[0])
			}
		}
	}
}
