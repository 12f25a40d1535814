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
		fields: []field{{name: "path", kind: str, required: true, about: "As listed or found"}, teamPageField},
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
		fields: []field{{name: "query", kind: str, required: true, about: "Keywords or a question"}},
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
