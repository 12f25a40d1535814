// Package mcp is yourcall's MCP server: the tools, their notices and the transports.
//
// Start at [Serve]. Each tool has a file with its schema and its handler. A
// handler only reads arguments and answers; result.go wraps every one of them
// with ack, waiting and notices, so that no tool can forget the person's feedback.
package mcp
