// Package hook tells an agent, between its tool calls, that feedback is waiting.
//
// Claude Code, Codex and Gemini CLI run `yourcall hook` at a start, a prompt, a
// tool's end and a turn's end. [Read] takes the event, [Handler.Handle] says what
// is due, and [Handler.WaitToWake] waits for a send once the turn is over. Each run
// is a new process, so what has been said is kept in the agent's [state.Hooks].
//
// It also brings the client's own dialogs to yourcall: dialog.go posts one and waits,
// and the files named for a client translate its plans, questions and answers.
//
// And it keeps each agent's record. observe.go turns events into calls of [state.Store.Observe], and the
// story files read a turn in a client's transcript. Where a client gives no event, a [Lookout] in the
// agent's own server looks for evidence. That is also what wakes Codex.
//
// [WakeLine] and [NewsLine] are the same news as a line to type into an agent's
// terminal. Every line is fixed words and ids: the feedback itself goes only in a
// tool's result.
package hook
