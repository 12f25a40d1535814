// Package workspace lists, reads and searches the documents that a lead shares.
//
// One scan decides what is shared: the text files under the roots that are
// not dot files, not ignored by git and not secrets. Listing, reading and searching
// all go by its result, and every file is opened through an [os.Root].
package workspace
