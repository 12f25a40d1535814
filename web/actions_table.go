package web

import (
	"net/http"
	"sync"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/present"
)

// action is what a request's name stands for.
type action struct {
	run func(call) (response, error)
	// spansSessions is set if it concerns all that a page shows, which in the inbox is several sessions.
	spansSessions bool
}

// actionTable has all that a page can ask for. RequestName in static/mirror/api.js lists the same names.
var actionTable = sync.OnceValue(func() map[string]action {
	return map[string]action{
		// Answering. "choose" is a choice's key, and "pick" its button, which also takes it back.
		"choose": onChoice(func(r request, value string) state.Action {
			return state.Pick{Thread: r.Thread, Choice: value, Seen: r.Seen}
		}),
		"pick": onChoice(func(r request, value string) state.Action {
			return state.Pick{Thread: r.Thread, Choice: value, Toggle: true, Seen: r.Seen}
		}),
		"reword": onChoice(func(r request, value string) state.Action {
			return state.Reword{Thread: r.Thread, Choice: value, Seen: r.Seen}
		}),
		"edit": plain(func(r request) state.Action {
			return state.Edit{Thread: r.Thread, Anchor: r.Anchor, From: r.From, To: r.Text, Seen: r.Seen}
		}),
		"jot":     plain(func(r request) state.Action { return state.Jot{Key: r.Key, Text: r.Text} }),
		"include": plain(func(r request) state.Action { return state.Include{Key: r.Key, Seen: r.Seen} }),
		"attach":  plain(func(r request) state.Action { return state.Attach{Thread: r.Thread, Image: r.Image, Seen: r.Seen} }),
		"detach":  plain(func(r request) state.Action { return state.Detach{Thread: r.Thread, Image: r.Image} }),
		"mark":    plain(func(r request) state.Action { return state.Mark{Thread: r.Thread, Status: r.Status, Seen: r.Seen} }),
		"toggle":  plain(func(r request) state.Action { return state.Toggle{Thread: r.Thread, Status: r.Status, Seen: r.Seen} }),
		"look":    plain(func(r request) state.Action { return state.Look{Thread: r.Thread, Seen: r.Seen} }),
		"discard": plain(func(r request) state.Action { return state.Discard{Thread: r.Thread} }).
			saying(func(c call, _ *state.Outcome) string { return present.Discarded(c.Thread) }),
		"eliminate":  plain(func(r request) state.Action { return state.Eliminate{Option: r.Option, Reason: r.Text} }),
		"recommend":  plain(func(r request) state.Action { return state.Recommend{Option: r.Option} }),
		"bring-back": plain(func(r request) state.Action { return state.BringBack{Option: r.Option} }),
		"add-option": plain(func(r request) state.Action {
			return state.AddOption{Thread: r.Thread, Label: r.Text, Description: r.Detail, Seen: r.Seen}
		}).saying(func(c call, o *state.Outcome) string { return present.Added(o.Thread(c.Thread), o.Drafts.Of(c.Thread)) }),
		"drop-option":    plain(func(r request) state.Action { return state.AddOption{Thread: r.Thread, Label: r.Text, Off: true} }),
		"keep-back":      plain(func(r request) state.Action { return state.KeepBack{Thread: r.Thread, Off: r.Off} }),
		"send-note":      plain(func(r request) state.Action { return state.SendNote{Text: r.Text} }),
		"go-on":          plain(func(request) state.Action { return state.GoOn{} }).saying(func(call, *state.Outcome) string { return present.WentOn }),
		"copy":           onThread(func(_ call, t *state.Thread) (response, error) { return response{Text: present.Copy(t)}, nil }),
		"terminal":       onThread(call.showAgent),
		"wake":           {run: call.wakeAgent},
		"reopen-session": {run: func(c call) (response, error) { return response{}, c.server.store.ReopenSession(c.page.Ref) }},
		"send":           onAll(call.send, call.sent),
		"all":            onAll(call.answerAll, call.answeredAll),
		"undo":           onAll(call.undo, call.undone),

		// Comments and reviews.
		"point":  onThread(call.openComment),
		"strike": onThread(call.strike),
		"drop":   plain(func(r request) state.Action { return state.Drop{Thread: r.Thread, Key: r.Key} }),
		"accept": plain(func(r request) state.Action { return state.Accept{Thread: r.Thread, Comment: r.Comment, Off: r.Off} }),
		"repeat": plain(func(r request) state.Action { return state.Repeat{Thread: r.Thread, Comment: r.Comment, Seen: r.Seen} }),
		"viewed": plain(func(r request) state.Action { return state.Viewed{Thread: r.Thread, Seen: r.Seen} }),
		// A suggestion that is confirmed empty becomes a strike.
		"suggest-nothing": plain(func(r request) state.Action { return state.Annotate{Thread: r.Thread, Key: r.Key, Seen: r.Seen} }),
		"send-question":   {run: call.sendQuestion},
		"read":            onThread(call.markRead),
		"keep-place":      onThread(call.keepPlace),
		"open-commit":     onThread(call.openCommit),
		"next-round":      onThread(call.nextRound),
		"start-review":    {run: call.startReview},

		// Teammates and standing decisions.
		"ask-back":        onThread(call.askBack),
		"stand":           onThread(call.stand),
		"one-off":         onThread(call.oneOff),
		"cancel-decision": {run: call.cancelDecision},
		"settle":          onDecision(call.saveForm),
		"forget":          onDecision(call.forgetWording),
		"retire": shownFirst(present.Retiring, func(id state.DecisionID) state.Action { return state.Retire{Decision: id} }).
			saying(func(c call, _ *state.Outcome) string { return present.Retired(c.Decision) }),
		"restore": shownFirst(present.Restoring, func(id state.DecisionID) state.Action { return state.Restore{Decision: id} }).
			saying(func(c call, _ *state.Outcome) string { return present.Restored(c.Decision) }),
		"uphold":  shownFirst(present.Upholding, func(id state.DecisionID) state.Action { return state.Uphold{Decision: id} }),
		"correct": onDecision(call.correct),
	}
})

// plain is an action that the request spells out by itself.
func plain(of func(request) state.Action) action {
	return action{run: func(c call) (response, error) { return c.apply(of(c.request)) }}
}

// onThread is an action that needs the request's thread first.
func onThread(run func(call, *state.Thread) (response, error)) action {
	return action{run: func(c call) (response, error) {
		t, err := c.server.store.Thread(c.page.Session, c.Thread)
		if err != nil {
			return response{}, err
		}
		return run(c, t)
	}}
}

// onChoice is an action on the value of the choice that has the request's number.
func onChoice(of func(r request, value string) state.Action) action {
	return onThread(func(c call, t *state.Thread) (response, error) {
		choice, err := present.Numbered(t, c.page.Drafts.Of(t.ID), c.Number)
		if err != nil {
			return response{}, problemf(http.StatusBadRequest, "%v", err)
		}
		return c.apply(of(c.request, choice.Value))
	})
}

// saying gives an action that is done in one session its sentence.
func (a action) saying(sentence func(call, *state.Outcome) string) action {
	return action{run: func(c call) (response, error) {
		resp, err := a.run(c)
		if resp.outcome != nil {
			resp.Said = sentence(c, resp.outcome)
		}
		return resp, err
	}}
}
