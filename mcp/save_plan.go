package mcp

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/report"
	"github.com/yourcall-mcp/yourcall/state/text"
)

func savePlan() tool {
	return tool{
		name:  "save_plan",
		about: "Save a Markdown plan outside the project, and get its path, to read or to copy into the project. Without content it is a decision record of the threads.",
		fields: []field{
			{name: "name", kind: str},
			{name: "content", kind: str},
			{name: "ids", kind: str, list: true, about: "The record's threads; default all"},
		},
		run: runSavePlan,
	}
}

func runSavePlan(c *call) (reply, error) {
	name, content := strings.TrimSpace(cmp.Or(c.args.text("name"), c.args.text("filename"))), c.args.text("content")
	now := c.agent.Current() // It need not be in the project that the server started in.
	content, assets, warnings := c.agent.CopyPictures(now.Project, content, "assets")
	if strings.TrimSpace(content) == "" {
		e, err := c.recorded()
		if err != nil {
			return reply{}, err
		}
		content, assets = report.Record(e, "assets"), e.Assets
	}
	// A plan without a name is called by its title, so that two of one project do not share a file.
	if heading, _, _ := strings.Cut(strings.TrimSpace(content), "\n"); name == "" && strings.HasPrefix(heading, "#") {
		name = strings.ToLower(strings.Trim(heading, "# \r"))
	}
	path, kept, err := c.SavePlan(now.Project, cmp.Or(name, strings.TrimSpace(c.args.text("session_id")), now.ID), content, assets)
	if len(assets) > 0 {
		warnings = append(warnings, "Its pictures are copied to assets/ beside it, and it links to those.")
	}
	kept = strings.Join(append([]string{kept}, warnings...), " ")
	if c.json {
		return reply{data: members{"path": path}, text: line(kept)}, err
	}
	return reply{text: text.JoinLines("Saved "+line(path), line(kept))}, err
}

// recorded returns the threads that ids names, or all of the session's.
func (c *call) recorded() (*state.Export, error) {
	session, err := c.knownSession(strings.TrimSpace(c.args.text("session_id")))
	if err != nil {
		return nil, err
	}
	ref := session.Ref
	var ids []state.ThreadID
	for _, given := range c.args.texts("ids") {
		at, err := c.locate(given)
		if err != nil {
			return nil, err
		}
		in := session.Ref
		if at.Elsewhere {
			in = at.Session
		}
		if len(ids) > 0 && in.ID != ref.ID {
			return nil, fmt.Errorf("A record is made from one session, and these ids are in %s and %s. Save one for each.", ref.ID, in.ID)
		}
		ref, ids = in, append(ids, at.Thread)
	}
	if len(ids) == 0 && session.LastThread == 0 {
		return nil, errors.New("The session has no threads to make a record from. Give content, or post some first.")
	}
	return c.Store.Export(ref, ids...)
}
