// Package state is yourcall's model, every rule that changes it, and its files.
//
// Start at [Store]. Views read a [Snapshot] with [Store.Load] and learn when to
// read again from [Store.Watch]. There are two doors for writing: the person's
// [Action] values go through [Store.Do], and an agent's [Change] values through
// [Agent.Apply]. Each call is one durable write, all or nothing, and any number
// of processes may make them at once.
//
// What the person did becomes [Feedback], which an [Agent] takes with
// [Agent.Collect] or [Agent.Wait] and confirms with [Agent.Ack].
//
// The files are named for their part: action_*.go is what the person does,
// agent_*.go what an agent does and hears, team_*.go teammates' questions, and
// store_*.go the disk. What needs no transaction is in the packages below this one.
//
// Everything that this package returns is shared and must be treated as
// read-only. docs/files.md describes the files and the delivery rules.
package state
