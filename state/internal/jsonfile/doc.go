// Package jsonfile reads and writes yourcall's JSON files. Start at [Kind].
//
// A file says which format it is in. An older format is migrated as it is read, a newer
// one is refused, and only the present one is written. A member that this version does not
// know is kept, and a value of an enumeration that it does not know means that the file is newer.
package jsonfile
