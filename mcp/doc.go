// Package mcp is yourcall's MCP server: the tools, their notices and the transports.
//
// Start at [Serve]. Each tool has a file with its schema and its handler. A
// handler only reads arguments and answers; result.go wraps every one of them
// with ack, waiting and notices, so that no tool can forget the person's feedback.
//
// sets.go lists the tool sets. The drop-in ones, set_threads.go and
// set_brainstorm.go, only translate: they hold no rules of their own.
package mcp
