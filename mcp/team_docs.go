package mcp

import (
	"errors"
	"fmt"
	"strings"
)

// teamPage leaves room in a result for corrections.
const teamPage = 18 << 10

func (t *Team) listDocs() tool {
	return tool{
		name: "list_workspace_docs", about: "List the documents that the lead shares.", fields: []field{teamPageField}, readOnly: true,
		run: func(c *call) (reply, error) { return pageOfRows(c, "docs", t.docs.List()) },
	}
}

func (t *Team) readDoc() tool {
	return tool{
		name: "read_workspace_doc", about: "Read one of the lead's documents.", readOnly: true,
		fields: []field{{name: "path", kind: text, required: true, about: "As listed or found"}, teamPageField},
		run:    t.runReadDoc,
	}
}

func (t *Team) runReadDoc(c *call) (reply, error) {
	whole, err := t.docs.Read(c.args.text("path"))
	if err != nil {
		return reply{}, err
	}
	pages := cutPages(whole, maxResult-200)
	n, err := pageNumber(c, len(pages))
	if err != nil {
		return reply{}, err
	} else if len(pages) == 1 {
		return reply{text: whole}, nil
	}
	first := 1
	for _, before := range pages[:n-1] {
		first += strings.Count(before, "\n")
	}
	footer := fmt.Sprintf("\n[Page %d of %d, from line %d.", n, len(pages), first)
	if n < len(pages) {
		footer += fmt.Sprintf(" Pass page=%d for more.", n+1)
	}
	return reply{text: pages[n-1] + footer + "]"}, nil
}

func (t *Team) searchDocs() tool {
	return tool{
		name: "search_workspace", about: "Search the lead's documents. Gives the ten best, each with its best line.", readOnly: true,
		fields: []field{{name: "query", kind: text, required: true, about: "Keywords or a question"}},
		run: func(c *call) (reply, error) {
			switch query := c.args.text("query"); {
			case strings.TrimSpace(query) == "":
				return reply{}, errors.New("The query is empty. Give some words, or use list_workspace_docs.")
			case len(query) > 4<<10:
				return reply{}, fmt.Errorf("The query is %d bytes; the limit is 4 KiB. Give a few words.", len(query))
			default:
				return reply{data: members{"results": t.docs.Search(query)}}, nil
			}
		},
	}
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
