package mcp

import (
	"fmt"
	"strings"
)

// paged returns the page of text that the call asks for. A quoted line that is
// longer than a page goes on quoted.
func (c *call) paged(text string) (reply, error) {
	pages := cutPages(text, maxAnswer)
	n, err := pageNumber(c, len(pages))
	if err != nil || len(pages) == 1 {
		return reply{text: text}, err
	}
	page, footer := strings.TrimSuffix(pages[n-1], "\n"), fmt.Sprintf("Page %d of %d.", n, len(pages))
	if n > 1 && !strings.HasSuffix(pages[n-2], "\n") {
		page = "> " + page
	}
	if n < len(pages) {
		footer += fmt.Sprintf(" Pass page=%d for more.", n+1)
	}
	return reply{text: page + "\n" + footer}, nil
}

func pageNumber(c *call, pages int) (int, error) {
	n := c.args.number("page")
	if n > float64(pages) {
		return 0, fmt.Errorf("There is no page %v. The last is %d.", n, pages)
	}
	return max(1, int(n)), nil
}

func (m members) paged(n, pages int) members {
	if pages > 1 {
		m["page"], m["pages"] = n, pages
	}
	return m
}

// pageOfRows returns the rows of the page that the call asks for, as the member name.
func pageOfRows[T any](c *call, name string, rows []T) (reply, error) {
	starts, size := []int{0}, 0
	for i, row := range rows {
		n := len(encode(row)) + 1
		if size += n; size > teamPage && size > n {
			starts, size = append(starts, i), n
		}
	}
	n, err := pageNumber(c, len(starts))
	if err != nil {
		return reply{}, err
	}
	return reply{data: members{name: rows[starts[n-1]:append(starts, len(rows))[n]]}.paged(n, len(starts))}, nil
}

// cutPages cuts text, after a line where it can, into pieces that take at most size bytes as JSON.
func cutPages(text string, size int) []string {
	var pages []string
	for {
		page := fitting(text, size)
		if len(page) == len(text) {
			return append(pages, page)
		}
		if end := strings.LastIndexByte(page, '\n') + 1; end > len(page)/2 {
			page = page[:end]
		}
		pages, text = append(pages, page), text[len(page):]
	}
}

func fitting(text string, size int) string {
	page := start(text, size)
	for over := len(encode(page)) - size; over > 0; over = len(encode(page)) - size {
		page = start(page, len(page)*size/(size+over))
	}
	return page
}

func shortened(text string, size int) string {
	if short := fitting(text, size); short != text {
		return short + "… (cut short)"
	}
	return text
}
