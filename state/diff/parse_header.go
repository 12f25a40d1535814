package diff

import (
	"strings"
)

const gitPrefix = "diff --git "

func (p *parser) startsFile(i int) bool {
	return p.startsGitFile(i) || p.startsNames(i) || p.saysBinary(i) || p.has(i, "diff ") && p.startsNames(i+1)
}

func (p *parser) startsGitFile(i int) bool {
	return p.has(i, gitPrefix) || p.has(i, "diff --cc ") || p.has(i, "diff --combined ")
}

// startsNames needs both lines, since a removed SQL comment starts with --- too.
func (p *parser) startsNames(i int) bool { return p.has(i, "--- ") && p.has(i+1, "+++ ") }

func (p *parser) saysBinary(i int) bool {
	return p.has(i, "Binary files ") && strings.HasSuffix(p.text(i), " differ")
}

// readHeader starts a file, and takes the lines that describe it.
func (p *parser) readHeader() {
	f := p.newFile()
	end := p.next
	if p.startsGitFile(end) {
		f.OldPath, f.NewPath = commandPaths(p.text(end))
		end++
		for f.readGitField(p.text(end)) {
			end++
		}
	} else if p.has(end, "diff ") {
		end++
	}
	switch {
	case p.startsNames(end):
		f.setPaths(namedPaths(p.text(end), p.text(end+1)))
		end += 2
	case p.saysBinary(end):
		f.Binary = true
		if end == p.next {
			f.setPaths(binaryPaths(p.text(end)))
		}
		end++
	case p.text(end) == "GIT binary patch":
		f.Binary = true
		end = p.binaryPatchEnd(end + 1)
	}
	switch f.Status {
	case Created:
		f.OldPath = ""
	case Deleted:
		f.NewPath = ""
	}
	f.Header = p.take(end, FileHeader)
}

// setPaths yields to the lines of a rename or a copy, whose names have no prefix to guess at.
func (f *File) setPaths(oldPath, newPath string) {
	if f.Status == Renamed || f.Status == Copied {
		return
	}
	f.OldPath, f.NewPath = oldPath, newPath
	switch {
	case oldPath == "" && newPath != "":
		f.Status = Created
	case oldPath != "" && newPath == "":
		f.Status = Deleted
	}
}

// binaryPatchEnd passes the blocks of encoded bytes, each of which ends with an empty line.
func (p *parser) binaryPatchEnd(i int) int {
	for p.has(i, "literal ") || p.has(i, "delta ") {
		for p.text(i) != "" && !p.startsGitFile(i) {
			i++
		}
		if i < len(p.lines) && p.text(i) == "" {
			i++
		}
	}
	return i
}

// readGitField reports whether line is one of git's extended header lines, and notes what it says.
func (f *File) readGitField(line string) bool {
	var value string
	is := func(name string) (found bool) {
		value, found = strings.CutPrefix(line, name+" ")
		return found
	}
	switch {
	case is("index"):
		ids, mode, unchanged := strings.Cut(value, " ")
		f.OldID, f.NewID, _ = strings.Cut(ids, "..")
		if unchanged {
			f.OldMode, f.NewMode = mode, mode
		}
	case is("old mode"):
		f.OldMode = value
	case is("new mode"):
		f.NewMode = value
	case is("new file mode"):
		f.Status, f.NewMode = Created, value
	case is("deleted file mode"):
		f.Status, f.OldMode = Deleted, value
	case is("rename from"):
		f.Status, f.OldPath = Renamed, unquote(value)
	case is("copy from"):
		f.Status, f.OldPath = Copied, unquote(value)
	case is("rename to"), is("copy to"):
		f.NewPath = unquote(value)
	case is("similarity index"), is("dissimilarity index"), is("mode"):
	default:
		return false
	}
	return true
}
