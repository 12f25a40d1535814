package state

import (
	"cmp"
	"errors"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/yourcall-mcp/yourcall/state/internal/liveness"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// Happening is a kind of [TurnEvent].
type Happening int

// The kinds of event.
const (
	AgentStarted Happening = iota
	Prompted
	UsedTool
	AskedPermission
	PermissionAnswered
	TurnEnded
	TurnFailed
	TurnInterrupted
	SubagentEnded
	AgentQuit
)

// TurnEvent is something that a client has said of an agent, or that other evidence shows.
// Events may come twice, late or not at all.
type TurnEvent struct {
	Kind                 Happening
	Client, Conversation string
	// Session is the project's default one.
	Session Ref
	// Server is the agent's, or zero if none is known. With SharedServer it also serves other conversations.
	Server       Presence
	SharedServer bool
	// Process is the client's process that shows the conversation, or 0 if that is not known.
	Process int
	At      time.Time
	// Turn and Subagent are the client's ids for those, if it gives any.
	Turn, Subagent string
	// Continues marks a start or a quit that only leads from one conversation to the next, and the end of a turn that a hook made go on.
	Continues bool
	// Typed marks a prompt or a quit that is the person's own.
	Typed bool
	// Text is the prompt, what a permission is for, or the error. At the end of a turn it is the typed prompt, if the client repeats that.
	Text string
	// Calls has the key of the call that a permission is for, or those of the calls that are over. None means all of them.
	Calls []string
	// Edited has the absolute paths that an edit tool named.
	Edited []string
	// Offset is the Transcript's size now.
	Transcript string
	Offset     int64
	// Reply returns all that the agent has said since that offset, which is -1 if the turn's start is not known.
	Reply func(from int64) string
	// At the end of a turn, Busy means that something of the agent's still runs, GoesOn that a hook makes
	// the turn go on, and Dialog that the client now shows a dialog of its own.
	Busy, GoesOn, Dialog bool
}

const (
	// remembered is how many conversations, turns and events a record can tell again.
	remembered = 16
	// straggling is how long after a turn's end an event of that turn is taken to have been overtaken.
	straggling = 3 * time.Second
	// aliveEvery is how often a record is written only to say that the agent still works.
	aliveEvery = 20 * time.Second
)

// observing is one event that is being taken in.
type observing struct {
	store *Store
	TurnEvent
	w *Watched
	// change is what the agent's own thread is to get.
	change turnChange
	// reads is set if the work tree is to be read.
	reads bool
}

// Observe takes in an event. It keeps the agent's record, and at a prompt and at the end of a turn it reads the
// work tree, within [Store.ReadFor], and renews the agent's own thread.
func (s *Store) Observe(e TurnEvent) error {
	e.At = cmp.Or(e.At, clock()).UTC()
	known := s.watchedFor(e)
	if _, changes := s.observed(known, e); !changes {
		return nil // Most tool calls end here, and take no lock.
	}
	unlock, err := s.lockWatched(known.ID)
	if err != nil {
		return err
	}
	if now, err := readWatched(s.watchedPath(known.ID)); err == nil {
		known = now
	}
	o, changes := s.observed(known, e)
	if changes {
		err = o.save()
	}
	unlock()
	if changes && e.Kind == AgentStarted {
		s.endPredecessors(o.w, e.SharedServer)
	}
	if e.Kind == AgentStarted || e.Kind == TurnEnded {
		s.tidyTurns()
	}
	return err
}

// observed works out what an event makes of a record, without touching any file.
func (s *Store) observed(before Watched, e TurnEvent) (o *observing, changes bool) {
	w := before
	o = &observing{store: s, TurnEvent: e, w: &w}
	if o.outdated() {
		return o, false
	}
	o.settle()
	switch e.Kind {
	case Prompted:
		o.prompted()
	case UsedTool:
		o.usedTool()
	case AskedPermission:
		o.askedPermission()
	case PermissionAnswered, SubagentEnded:
		o.endPrompts()
	case TurnEnded, TurnFailed, TurnInterrupted:
		o.ended()
	case AgentQuit:
		o.quit()
	case AgentStarted:
	}
	if reflect.DeepEqual(w, before) && !o.change.ends && e.At.Sub(w.At) < aliveEvery {
		return o, false
	}
	if e.At.After(w.At) {
		w.At = e.At
	}
	return o, true
}

// outdated reports whether the event says nothing of the agent as it is now, or has been taken in already.
func (o *observing) outdated() bool {
	w, begins := o.w, o.Kind == AgentStarted || o.Kind == Prompted
	ends := o.Kind == AgentQuit || o.Kind == SubagentEnded || o.Kind == PermissionAnswered
	switch {
	case w.Client == "":
		return ends
	case w.Conversation != o.Conversation:
		return ends || !begins && slices.Contains(w.Earlier, o.Conversation)
	case o.Kind == AgentQuit:
		// Codex says so a minute late, when the conversation may have been resumed.
		return w.Quit || o.Process != 0 && o.Process != w.Process && o.store.alive(w.Server)
	}
	return w.Quit && !begins && cmp.Or(o.Process, w.Process) == w.Process && (o.Server.ID == "" || o.Server.ID == w.Server) && o.At.Sub(w.Gone) < straggling
}

// settle notes where the agent is now: in which conversation, process and server.
func (o *observing) settle() {
	w := o.w
	if w.Client == "" {
		*w = Watched{ID: w.ID, Client: clip(o.Client), Conversation: o.Conversation, Entered: o.At, Session: o.Session, Offset: -1}
		o.enter(PhaseReady)
	}
	if o.Kind == AgentQuit {
		return
	}
	asker, moved := w.asker(), w.Conversation != o.Conversation || !w.Gone.IsZero()
	if w.Conversation != o.Conversation {
		w.Earlier = lastFew(w.Earlier, w.Conversation)
		w.Conversation, w.Entered, w.Offset = o.Conversation, o.At, -1
	}
	if o.Server.ID != "" && o.Server.ID != w.Server {
		moved = moved || w.Server != ""
		w.Server = o.Server.ID
	} else if w.Server != "" && o.Server.ID == "" && !o.store.alive(w.Server) {
		w.Server, moved = "", true
	}
	if o.Process != 0 {
		w.Process, w.Boot = o.Process, liveness.Boot()
	}
	if moved && o.Kind == AgentStarted {
		w.Prompts, w.Dialog = nil, false
		if w.Phase != PhaseFinished {
			o.enter(PhaseReady)
		}
	}
	w.Gone, w.Quit, w.Cleared = time.Time{}, false, false
	if o.Subagent == "" {
		w.Transcript = cmp.Or(o.Transcript, w.Transcript)
	}
	o.change.moves = w.asker() != asker
}

func (o *observing) enter(phase Phase) {
	o.w.Phase, o.w.Since, o.w.Straggler = phase, o.At, ""
	if phase == PhaseWorking || phase == PhaseReady {
		o.w.Outcome, o.w.Dialog = "", false
	}
}

func lastFew(list []string, item string) []string {
	list = including(list, item)
	return list[max(0, len(list)-remembered):]
}

// repeats reports whether the same event has been taken in, and notes it if not. Without
// an id for the turn, the same words at another time are another event.
func (o *observing) repeats(words string) bool {
	when := o.Turn
	if when == "" {
		when = o.At.String()
	}
	mark := fingerprint(string(rune('a'+o.Kind)), when, words)
	seen := slices.Contains(o.w.Seen, mark)
	o.w.Seen = lastFew(o.w.Seen, mark)
	return seen
}

// overtaken reports whether the event is of a turn that another has followed.
func (o *observing) overtaken() bool {
	if o.Turn == "" {
		return o.At.Before(o.w.Since)
	}
	return o.Turn != o.w.Turn && slices.Contains(o.w.Begun, o.Turn)
}

// afterItsEnd reports whether the event is of the latest turn, which is over.
func (o *observing) afterItsEnd() bool {
	over := o.w.Phase != PhaseWorking && o.w.Phase != PhaseReady
	return over && (o.Turn != "" && o.Turn == o.w.Turn || o.Turn == "" && o.At.Before(o.w.Since))
}

func (o *observing) prompted() {
	w := o.w
	if o.repeats(o.Text) {
		return
	}
	if o.Typed {
		w.Prompt = shortTitle(o.Text)
	}
	if o.afterItsEnd() && !slices.Contains(w.Begun, o.Turn) {
		o.change.retitles = o.Typed
		return
	}
	if o.Typed || w.Phase != PhaseWorking {
		w.Offset = o.Offset
		o.enter(PhaseWorking)
	}
	if w.Turn = o.Turn; o.Turn != "" {
		w.Begun = lastFew(w.Begun, o.Turn)
	}
	w.Prompts = slices.DeleteFunc(slices.Clone(w.Prompts), func(p Permission) bool { return o.Typed || p.Subagent == "" })
	o.change.typed, o.reads = o.Typed, true
}

// goOn takes a sign of work. Its prompt may have gone missing, or another program's hook may have made a turn go on.
func (o *observing) goOn() {
	w := o.w
	if !w.Work.Open {
		w.Work.Open, w.Work.Loose = true, true
	}
	switch {
	case o.Subagent != "", w.Phase == PhaseWorking, o.overtaken():
	case !o.afterItsEnd():
		w.Turn = o.Turn
		o.enter(PhaseWorking)
	case o.At.Sub(w.Since) < straggling:
	case o.Kind == AskedPermission, w.Straggler != "" && !slices.Contains(o.Calls, w.Straggler):
		o.enter(PhaseWorking)
	case len(o.Calls) > 0:
		w.Straggler = o.Calls[0] // One call may outlast its turn.
	}
}

func (o *observing) usedTool() {
	const mostNamed = 2000
	o.endPrompts()
	o.goOn()
	for _, path := range o.Edited {
		if len(o.w.Work.Named) < mostNamed {
			o.w.Work.Named = including(o.w.Work.Named, path)
		}
	}
}

func (o *observing) askedPermission() {
	w, call := o.w, strings.Join(o.Calls, " ")
	o.goOn()
	late := o.Subagent == "" && (o.overtaken() || w.Phase != PhaseWorking)
	if late || slices.ContainsFunc(w.Prompts, func(p Permission) bool { return p.Call == call && p.Subagent == o.Subagent }) {
		return
	}
	asked := Permission{Call: call, Subagent: o.Subagent, Text: text.Cut(text.OneLine(o.Text), maxLine), At: o.At}
	w.Prompts = append(slices.Clip(w.Prompts[max(0, len(w.Prompts)+1-maxList):]), asked)
	w.Asked, o.change.makes = o.At, true
}

// endPrompts ends those of the event's agent or subagent that it shows to be over.
func (o *observing) endPrompts() {
	over := func(p Permission) bool {
		return p.Subagent == o.Subagent && !p.At.After(o.At) && (len(o.Calls) == 0 || slices.Contains(o.Calls, p.Call))
	}
	if slices.ContainsFunc(o.w.Prompts, over) {
		o.w.Prompts = slices.DeleteFunc(slices.Clone(o.w.Prompts), over)
	}
}

func (o *observing) ended() {
	w, overtaken := o.w, o.overtaken()
	if o.Kind == TurnInterrupted && (overtaken || w.Phase != PhaseWorking && len(w.Prompts) == 0) {
		return
	}
	// The reply from an unknown start is the event's own, and so the same each time that it comes.
	if o.repeats(o.Text + o.replyFrom(-1)) {
		return
	}
	o.change.ends = true
	if overtaken {
		o.change.late = true
		return
	}
	if o.Kind == TurnEnded && o.Text != "" && shortTitle(o.Text) != w.Prompt {
		w.Prompt, o.change.typed = shortTitle(o.Text), true
	}
	if !w.Work.Open && !o.Continues {
		w.Work.Loose = true // Its prompt went missing.
	}
	w.Prompts = slices.DeleteFunc(slices.Clone(w.Prompts), func(p Permission) bool { return p.Subagent == "" || o.Kind == TurnInterrupted })
	w.Turn, o.reads = cmp.Or(o.Turn, w.Turn), true
	if o.GoesOn {
		o.enter(PhaseWorking)
		return
	}
	o.change.finishes = o.Kind == TurnEnded
	o.enter(map[Happening]Phase{TurnEnded: PhaseFinished, TurnFailed: PhaseFailed, TurnInterrupted: PhaseInterrupted}[o.Kind])
	w.Dialog, o.change.asks = o.Dialog, o.Kind != TurnInterrupted
}

func (o *observing) replyFrom(offset int64) string {
	if o.Reply == nil {
		return ""
	}
	return o.Reply(offset)
}

func (o *observing) quit() {
	w := o.w
	if w.Cleared = o.Continues; o.Continues {
		return
	}
	w.Quit, o.change.quits = true, o.Typed
	o.leave()
}

// leave takes what an agent has changed in a turn that it will not end.
func (o *observing) leave() {
	w := o.w
	w.Gone, w.Prompts, o.reads = stamp(), nil, w.Work.Open
	o.change.cutShort = w.Phase == PhaseWorking
}

// save does what the event asks of the work tree, the session and the record, in that order.
func (o *observing) save() error {
	w := o.w
	if o.change.ends {
		o.takeReply()
	}
	if o.reads {
		o.readWork()
	}
	asked, err := o.store.changeOwnThread(w, o.change)
	if asked {
		w.Asked = o.At
	}
	if err != nil && o.change.work != nil {
		w.Work = o.change.span // The next end of a turn takes these changes again.
		w.Work.Open = true
	}
	return errors.Join(err, o.store.saveWatched(w))
}

func (o *observing) takeReply() {
	w, from := o.w, o.w.Offset
	if o.change.late {
		from = -1
	}
	reply := TrimText(strings.ToValidUTF8(text.MarkdownLineEnds(o.replyFrom(from)), "\uFFFD"))
	outcome := lastLine(reply)
	if o.Kind == TurnFailed {
		outcome = cmp.Or(text.OneLine(o.Text), "The client gave no reason.")
		reply = strings.TrimSpace(strings.TrimSuffix(reply, o.Text) + "\n\n**Stopped:** " + outcome)
	}
	o.change.reply = reply
	if !o.change.late {
		w.Offset = cmp.Or(o.Offset, -1)
		if !o.GoesOn {
			w.Outcome = text.Cut(outcome, maxLine)
		}
	}
}

// lastLine returns the last line of a reply that has a word in it, which a closing fence or a rule has not.
func lastLine(reply string) string {
	for _, line := range slices.Backward(strings.Split(reply, "\n")) {
		if strings.Trim(line, "`~-*_=|:> \t") != "" {
			return text.OneLine(line)
		}
	}
	return ""
}
