// Package jsonfile reads and writes JSON files that several versions of yourcall
// share. Start at [Kind].
//
// A file says which format it is in. An older format is migrated as it is read,
// and a newer one is refused. Within a format, a member that this version does not
// know is kept, and a value of an enumeration that it does not know means that the
// file is newer. A file is written in the oldest format that can hold it, so that a
// process of an older version goes on working for as long as it can.
package jsonfile
