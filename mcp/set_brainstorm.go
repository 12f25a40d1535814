package mcp

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/body"
	"github.com/yourcall-mcp/yourcall/state/repo"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// brainstormTools are the tools of brainstorm-mcp. Each of its sessions is a named session with one thread.
func brainstormTools() []tool {
	sessionID := field{name: "session_id", kind: str, required: true}
	projectPath := field{name: "project_path", kind: str, about: "Default: this project"}
	plan := savePlan()
	plan.fields = append(plan.fields, field{name: "session_id", kind: str, about: "The session to record"}, field{name: "filename", kind: str, about: "The same as name"})
	tools := []tool{{
		name:  "start_brainstorm_session",
		about: "Show the user one question with a diagram, a mock-up or text, and options to choose from. The result has its session_id, its url and the user's preferences.",
		fields: []field{
			{name: "prompt", kind: str, required: true, about: "The question"},
			{name: "content_type", kind: str, enum: formatField.enum},
			{name: "content", kind: str, about: "Markdown, Mermaid, or HTML with Tailwind and daisyUI"},
			{name: "title", kind: str},
			{name: "working_dir", kind: str, about: "Default: this project"},
			{name: "options", kind: object, list: true, fields: []field{
				{name: "label", kind: str, required: true},
				{name: "id", kind: str, about: "Comes back as option_id"},
				{name: "description", kind: str},
			}},
		},
		inRound: true,
		run:     runStartBrainstorm,
	}, {
		name: "get_session_response", readOnly: true, inRound: true, fields: []field{sessionID}, run: runGetSessionResponse,
		about: "Get the user's selections, comments and images. The status is pending, submitted, or expired if it was closed without an answer. Only submitted is an answer.",
	}, {
		name: "list_sessions", about: "List the open sessions, this project's first.", readOnly: true, run: runListSessions,
	}, {
		name: "close_session", about: "Move a session to the archive, where it can still be read.", fields: []field{sessionID}, run: runCloseSession,
	}, {
		name:   "set_brainstorm_preferences",
		about:  "Store how the user likes to work, so that they are asked only once. One that is not given keeps its value. " + suggestedPreferences,
		fields: append([]field{scopeField, projectPath}, preferenceFields()...), run: runBrainstormPreferences,
	}, {
		name: "get_brainstorm_preferences", about: "Read how the user likes to work, and whether each value is global or the project's.", readOnly: true,
		fields: []field{{name: "project_path", kind: str, about: "Without it, only the global values"}}, run: runGetBrainstormPreferences,
	}, plan}
	for i := range tools {
		tools[i].json = true
	}
	return tools
}

// projectAt returns the project that a path names. One that is not on this
// machine still has preferences of its own, under that path.
func (c *call) projectAt(path string) (project string, exists bool) {
	if path = strings.TrimSpace(path); path == "" {
		return c.Session.Project, true
	}
	project, err := repo.Project(repo.PathFrom(c.Session.Project, path))
	return cmp.Or(project, repo.PathFrom(c.Session.Project, path)), err == nil
}

func runBrainstormPreferences(c *call) (reply, error) {
	project, _ := c.projectAt(c.args.text("project_path"))
	list, _, err := c.setPreferences(project)
	return reply{data: mergedPreferences(project, list), briefs: true}, err
}

func runGetBrainstormPreferences(c *call) (reply, error) {
	if strings.TrimSpace(c.args.text("project_path")) != "" {
		return runBrainstormPreferences(c)
	}
	list, err := c.Store.Preferences("")
	hint := fmt.Sprintf("These are the global values. With project_path %q, this project's are added.", c.Session.Project)
	return reply{text: hint, data: mergedPreferences("", list), briefs: true}, err
}

func mergedPreferences(project string, list []state.Preference) members {
	values, sources := members{}, members{}
	for _, p := range list {
		values[p.Name], sources[p.Name] = orNull(p.Value), orNull(string(p.Source))
	}
	return members{"values": values, "sources": sources, "project_path": orNull(project)}
}

func runStartBrainstorm(c *call) (reply, error) {
	post, summary := brainstormPost(c.args)
	project, exists := c.projectAt(c.args.text("working_dir"))
	list, unreadable := c.Store.Preferences(project)
	data := members{"preferences": mergedPreferences(project, list)}
	label := ""
	if !exists {
		project, label = c.Session.Project, filepath.Base(project)
	}
	applied, err := c.postAlone(project, label, post, summary)
	if err != nil {
		return reply{}, err
	}
	url, port := c.Address()
	data["session_id"], data["status"], data["url"], data["port"] = applied.ID, "pending", orNull(url(applied.ID)), port
	return c.summon(reply{data: data, text: c.remarks(applied), briefs: unreadable == nil}, false, applied), nil
}

// brainstormPost keeps all of the prompt: what the title cannot hold leads the
// body or, where that is not Markdown, is the summary.
func brainstormPost(a args) (post state.Post, summary string) {
	prompt, format := strings.TrimSpace(a.text("prompt")), cmp.Or(state.Format(a.text("content_type")), state.Markdown)
	post.Body = a.text("content")
	if a.text("content_type") == "" && body.LooksLikeHTML(post.Body) {
		format = state.HTML
	}
	if post.Body == "" && format != state.Markdown && (strings.ContainsAny(prompt, "\n<") || strings.Contains(prompt, "--")) {
		post.Body, prompt = prompt, "" // Without content, the prompt may be the diagram or the page.
	}
	first, _, _ := strings.Cut(prompt, "\n")
	post.Title = cmp.Or(text.OneLine(a.text("title")), text.Cut(strings.TrimLeft(first, "# "), 200), "Brainstorm")
	if post.Body != "" {
		post.Format = format
	}
	switch {
	case prompt == post.Title:
	case post.Body != "" && format != state.Markdown:
		summary = prompt
	default:
		post.Body = strings.Trim(prompt+"\n\n"+post.Body, "\n")
	}
	for _, o := range a.objects("options") {
		// The caller's id is kept as the node, which also ties it to a diagram that has one of that name.
		post.Options = append(post.Options, state.OptionChange{Label: o.text("label"), Description: o.text("description"), Node: o.text("id")})
	}
	post.Multi = len(post.Options) > 1
	return post, summary
}

// postAlone posts into a new session that is named after the thread. A retry finds the session that it made.
func (c *call) postAlone(project, label string, post state.Post, summary string) (*state.Applied, error) {
	if strings.TrimSpace(c.args.text("prompt")+c.args.text("content")) == "" {
		return nil, errors.New("prompt is empty. Give the question.")
	}
	unlock, err := c.Store.Locks.Take("brainstorm") // Two agents must not pick one name.
	if err != nil {
		return nil, err
	}
	defer unlock()
	stem := text.Cut(post.Title, 40)
	for n, name := 2, stem; ; n, name = n+1, fmt.Sprintf("%s %d", stem, n) {
		ref, _ := c.Store.Find(project, name) // Read reports the same.
		session, err := c.Store.Read(ref)
		switch {
		case errors.As(err, new(*state.FileError)): // That name is taken by a damaged session.
		case err != nil:
			return nil, err
		case ref.Name != "" && (!session.Exists() || c.retries(session, post, summary)):
			ref.Label = label
			return c.agent.Apply(ref, post, state.SetSummary{Text: summary})
		}
	}
}

func (c *call) retries(session *state.Session, post state.Post, summary string) bool {
	t := session.Thread("T1")
	return t != nil && session.Closed.IsZero() && session.Summary == summary && statusOf(session) == "pending" &&
		t.Asker == c.agent.ID() && t.Status == state.Open && t.Title == post.Title && t.Body == post.Body &&
		slices.EqualFunc(t.Options, post.Options, func(o state.Option, given state.OptionChange) bool { return o.Label == given.Label })
}

func runListSessions(c *call) (reply, error) {
	var r reply
	sessions, size := []members{}, 0
	url, _ := c.Address()
	for _, l := range c.sessions() {
		if !l.Closed.IsZero() {
			continue
		}
		entry := members{"session_id": l.ID, "error": l.Error}
		if session, err := c.Store.Read(l.Ref); err == nil {
			entry = members{"session_id": l.ID, "title": l.Title(), "status": statusOf(session), "url": orNull(url(l.ID)), "created_at": l.Created, "updated_at": l.Updated}
		}
		if size += len(encode(entry)) + 1; size > maxAnswer {
			r.text = "More sessions did not fit; `yourcall list` shows them."
			break
		}
		sessions = append(sessions, entry)
	}
	r.data = members{"sessions": sessions}
	return r, nil
}

func runCloseSession(c *call) (reply, error) {
	session, err := c.brainstormSession()
	if err != nil {
		return reply{}, err
	}
	_, err = c.closeSession(session)
	return reply{data: members{"session_id": session.ID, "status": "closed"}}, err
}

// brainstormSession reads the one that session_id names. An empty id must not stand for the current session.
func (c *call) brainstormSession() (*state.Session, error) {
	id := strings.TrimSpace(c.args.text("session_id"))
	if id == "" {
		return nil, fmt.Errorf("session_id is empty. Valid ones: %s.", c.sessionIDs())
	}
	return c.knownSession(id)
}
