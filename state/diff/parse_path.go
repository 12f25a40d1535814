package diff

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// namedPaths reads the --- and +++ lines. A side that is /dev/null is empty.
func namedPaths(oldLine, newLine string) (oldPath, newPath string) {
	name := func(line string) string {
		// A tab starts diff's timestamp, and git adds one after a name with a space.
		written, _, _ := strings.Cut(line[len("--- "):], "\t")
		return unquote(written)
	}
	return withoutPrefixes(name(oldLine), name(newLine))
}

// commandPaths reads the line "diff --git a/x b/x", which is all that names an empty or a binary file.
func commandPaths(line string) (oldPath, newPath string) {
	names, two := strings.CutPrefix(line, gitPrefix)
	if !two { // The diff of a merge has one name.
		name := unquote(strings.SplitN(line, " ", 3)[2])
		return name, name
	}
	return pathPair(names, " ")
}

// binaryPaths reads the line "Binary files x and y differ".
func binaryPaths(line string) (oldPath, newPath string) {
	return pathPair(strings.TrimSuffix(strings.TrimPrefix(line, "Binary files "), " differ"), " and ")
}

// pathPair reads two names, which may themselves hold the separator. It then
// stands in the very middle, unless this is a rename, whose names other lines give.
func pathPair(names, separator string) (oldPath, newPath string) {
	at := max(len(names)-len(separator), 0) / 2
	if !strings.HasPrefix(names[at:], separator) {
		at = strings.Index(names, separator+"b/")
	}
	if at < 0 {
		at = strings.Index(names, separator)
	}
	if at < 0 {
		return names, names
	}
	return withoutPrefixes(unquote(names[:at]), unquote(names[at+len(separator):]))
}

// withoutPrefixes drops a/ and b/, or the letters of git's diff.mnemonicPrefix.
// The same letter on both sides is a real directory.
func withoutPrefixes(oldName, newName string) (oldPath, newPath string) {
	const nothing = "/dev/null"
	hasPrefix := func(name string) bool {
		return len(name) > 2 && name[1] == '/' && strings.Contains("abciow12", name[:1])
	}
	path := func(name, other string) string {
		switch {
		case name == nothing:
			return ""
		case hasPrefix(name) && (other == nothing || hasPrefix(other) && name[0] != other[0]):
			return name[2:]
		}
		return name
	}
	return path(oldName, newName), path(newName, oldName)
}

// unquote undoes git's C quoting. strconv.Unquote would replace the bytes of a name that is not UTF-8.
func unquote(name string) string {
	if len(name) < 2 || name[0] != '"' || name[len(name)-1] != '"' {
		return name
	}
	var path []byte
	for rest := name[1 : len(name)-1]; rest != ""; {
		if rest[0] != '\\' {
			path = append(path, rest[0])
			rest = rest[1:]
			continue
		}
		r, multibyte, tail, err := strconv.UnquoteChar(rest, '"')
		switch {
		case err != nil:
			return name
		case multibyte:
			path = utf8.AppendRune(path, r)
		default:
			path = append(path, byte(r))
		}
		rest = tail
	}
	return string(path)
}
