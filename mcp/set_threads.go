package mcp

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// threadsTools are the tools of mcp-session-threads. A board is a session, and actions are quick replies.
func threadsTools() []tool {
	actions := field{name: "actions", kind: str, list: true, about: "Answers that the user picks with one key"}
	page := field{name: "page", kind: number}
	activity := field{name: "activity", kind: str}
	return []tool{{
		name:    "create_thread",
		about:   "Put one finding or question on the board. The body is Markdown. Without actions, they are Fix and Approve.",
		fields:  []field{{name: "title", kind: str, required: true}, {name: "body", kind: str}, tagsField, actions},
		inRound: true,
		run:     runCreateThread,
	},
		threadTool("add_message", "Reply on a thread, which asks the user again and reopens it. With the intent status it only reports progress.", addMessage,
			field{name: "text", kind: str, required: true}, actions, tagsField,
			field{name: "intent", kind: str, enum: []string{"status", "proposal", "question", "discussion", "done"}}),
		threadTool("resolve_thread", "Resolve a thread that needs nothing more.", always(state.Update{Status: state.Resolved})),
		threadTool("reopen_thread", "Put a resolved thread in front of the user again.", always(state.Update{Status: state.Open})),
		threadTool("defer_thread", "Set a thread aside for later. It is left out of the counts.", deferThread,
			field{name: "reason", kind: str}, field{name: "pickup_hint", kind: str, about: "When to come back to it"}),
		threadTool("resume_thread", "Bring a deferred thread back, with a message that says why now.",
			func(a args) state.Update { return state.Update{Status: state.Open, Message: a.text("message")} }, field{name: "message", kind: str}),
		threadTool("set_thread_status", "Report how far you are with a thread, without a message. seen shows as working, and clear takes the mark off.", threadStatus,
			field{name: "status", kind: str, required: true, enum: []string{"seen", "working", "done", "clear"}}),
		threadTool("work_on_thread", "Show the user which thread you are working on.", always(state.Update{Progress: state.Working})),
		threadTool("mark_thread_done", "Report that an answered thread is dealt with. It stays open.", always(state.Update{Progress: state.Done})),
		waitForFeedback(),
		{
			name: "list_threads", about: "List the board's threads a line each, or read some in full.", readOnly: true,
			fields: []field{{name: "include_resolved", kind: boolean}, {name: "ids", kind: str, list: true, about: "These in full"}, page}, run: runListThreads,
		}, {
			name: "set_summary", about: `Pin a line or two of Markdown above the threads; "" clears it.`,
			fields: []field{{name: "text", kind: str, required: true}},
			run:    func(c *call) (reply, error) { return c.change(state.SetSummary{Text: c.args.text("text")}) },
		}, {
			name: "get_board_url", about: "Get the board's address in the browser, which stays the same.", readOnly: true,
			run: runGetBoardURL,
		}, {
			name: "get_notes", about: "Read all that the user has sent outside any thread.", readOnly: true,
			fields: []field{page}, run: runGetNotes,
		}, {
			name: "start_working", about: "Show the user a line on what you are doing.", fields: []field{activity},
			run: func(c *call) (reply, error) {
				return c.change(state.SetActivity{Text: cmp.Or(c.args.text("activity"), "Working")})
			},
		}, {
			name: "finish_working", about: "Clear the line that start_working set, or leave activity as its last words.", fields: []field{activity},
			run: func(c *call) (reply, error) {
				return c.change(state.SetActivity{Text: c.args.text("activity"), Finished: true})
			},
		}, {
			name: "list_boards", about: "List the boards of every project, and the old ones that import_threads can read.", readOnly: true,
			run: func(c *call) (reply, error) {
				return reply{text: text.JoinLines(c.listSessions(), c.listOldBoards())}, nil
			},
		}, {
			name: "use_board", about: "Switch to another board: one of this project by name, new or not, or any by board_id. With neither, or main, it is the project's own.",
			fields: []field{{name: "name", kind: str}, {name: "board_id", kind: str}}, run: runUseBoard,
		}, {
			name: "import_threads", about: "Add another board's threads and notes to this one. It replaces nothing, and adds nothing twice.",
			fields: []field{{name: "from_board_id", kind: str, required: true}},
			run:    func(c *call) (reply, error) { return c.importFrom(strings.TrimSpace(c.args.text("from_board_id"))) },
		}, {
			name: "export_board", about: "Write the whole board as JSON, and get the file's path; a small board is also quoted.",
			run: func(c *call) (reply, error) { return c.export(c.agent.Current(), "json") },
		}, {
			name: "backup_board", about: "Write a dated copy of the board, and get its path.",
			run: func(c *call) (reply, error) { return c.backup(c.agent.Current()) },
		},
	}
}

// threadTool is a tool that makes one update of the thread that thread_id names.
func threadTool(name, about string, update func(args) state.Update, fields ...field) tool {
	return tool{
		name: name, about: about, fields: append([]field{{name: "thread_id", kind: str, required: true}}, fields...),
		run: func(c *call) (reply, error) {
			at, err := c.locate(c.args.text("thread_id"))
			if err != nil {
				return reply{}, err
			}
			u := update(c.args)
			if blank(u) {
				return reply{}, errors.New("There is nothing to do: text is empty. Give the message.")
			}
			u.Thread = at.Thread
			return c.changeIn(at.Session, u)
		},
	}
}

func always(u state.Update) func(args) state.Update { return func(args) state.Update { return u } }

func addMessage(a args) state.Update {
	u := state.Update{Message: a.text("text"), QuickReplies: a.texts("actions"), Tags: a.texts("tags")}
	if a.text("intent") == "status" {
		u.Progress = state.Working
	}
	return u
}

func threadStatus(a args) state.Update {
	return map[string]state.Update{
		"seen": {Progress: state.Working}, "working": {Progress: state.Working}, "done": {Progress: state.Done}, "clear": {ClearProgress: true},
	}[a.text("status")]
}

func deferThread(a args) state.Update {
	u := state.Update{Status: state.Deferred, Message: a.text("reason")}
	if hint := a.text("pickup_hint"); hint != "" {
		u.Message = text.JoinLines(u.Message, "When to pick it up: "+hint)
	}
	return u
}

func (c *call) change(change state.Change) (reply, error) {
	return c.changeIn(c.agent.Current(), change)
}

func (c *call) changeIn(ref state.Ref, change state.Change) (reply, error) {
	applied, err := c.agent.Apply(ref, change)
	if err != nil {
		return reply{}, err
	}
	return c.summon(reply{text: cmp.Or(c.report(applied), "Updated.")}, false, applied), nil
}

func runCreateThread(c *call) (reply, error) {
	post := state.Post{Title: c.args.text("title"), Body: c.args.text("body"), Tags: c.args.texts("tags"), QuickReplies: c.args.texts("actions")}
	if post.QuickReplies == nil {
		post.QuickReplies = []string{"Fix", "Approve"}
	}
	return c.change(post)
}

func runListThreads(c *call) (reply, error) {
	if len(c.args.texts("ids")) > 0 {
		return runReadThreads(c)
	}
	session, err := c.agent.Read(c.agent.Current())
	if err == nil && c.args.flag("include_resolved") {
		session, err = c.Store.Whole(session)
	}
	if err != nil {
		return reply{}, err
	}
	lanes := session.Lanes(state.Filter{})
	if !c.args.flag("include_resolved") {
		lanes[state.ResolvedLane] = nil
	}
	return c.paged(cmp.Or(text.JoinLines(c.laneLines(session, lanes)...), "There are no threads."))
}

func runGetNotes(c *call) (reply, error) {
	session, err := c.agent.Read(c.agent.Current())
	if err != nil {
		return reply{}, err
	}
	return c.paged(c.listNotes(session))
}

func runGetBoardURL(c *call) (reply, error) {
	url, _ := c.Address()
	return reply{text: cmp.Or(url(c.agent.Current().ID), "The browser mirror is not running. The user sees the board by running `yourcall` or `yourcall open`.")}, nil
}

func runUseBoard(c *call) (reply, error) {
	name, id := strings.TrimSpace(c.args.text("name")), strings.TrimSpace(c.args.text("board_id"))
	if id == "" {
		if name == "" || strings.EqualFold(name, "main") {
			name = c.Session.ID
		}
		return c.useSession(name)
	}
	if _, err := c.knownSession(id); err != nil {
		if _, old := c.oldBoard(id); old == nil {
			err = errors.New("That is a board of mcp-session-threads. import_threads adds it to this one.")
		}
		return reply{}, err
	}
	return c.useSession(id)
}

func (c *call) listOldBoards() string {
	entries, _ := os.ReadDir(c.Boards) // Most people have none.
	var boards []string
	for _, entry := range entries {
		if id, ok := strings.CutSuffix(entry.Name(), ".json"); ok {
			title := "unreadable"
			if in, err := c.oldBoard(id); err == nil {
				title = "'" + excerpt(in.Title()) + "'"
			}
			boards = append(boards, line(id)+" "+title)
		}
	}
	if len(boards) == 0 {
		return ""
	}
	return fmt.Sprintf("Boards of mcp-session-threads, for import_threads: %s.", capped(boards, 3<<10))
}
