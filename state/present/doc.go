// Package present is the view model: it decides what the pane and the browser show, and they only draw it.
// It reads snapshots, does no I/O, and is given the time.
//
// Start at [List], which orders the threads and says where an answer leads, and at [Sight], which says
// what the person can have seen of the open one. Texts come back as they were written, and a view makes them safe.
package present
