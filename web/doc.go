// Package web is the browser mirror: one loopback server for every session of a home.
//
// [Serve] runs it. Other processes find it with [Running], end it with [Stop]
// and let a browser in with [Address.SignInLink].
//
// The server draws everything. A page is a few regions, each a template; a tab
// says over a websocket what it is looking at, and gets the regions that have
// changed. A thread's texts are blocks, which a tab gets once for each version, and
// the page puts each comment's box under the lines that the server names.
// What to show is package present's to say. The page's scripts only patch that in, report what is
// in the window and pass the person's actions on. What they must know for that comes as data, in decided.go.
//
// Every request passes one guard. docs/security.md says what that keeps out,
// and docs/browser.md describes the page, and docs/api.md the API.
package web
