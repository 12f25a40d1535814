package repo

import (
	"encoding/binary"
	"encoding/hex"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// reftableHead returns what the file HEAD would hold, for a repository that keeps its refs in
// tables, or "". The format is in git's Documentation/technical/reftable.
func reftableHead(gitDir string) string {
	dir := filepath.Join(gitDir, "reftable")
	// Git may merge the tables between our reading their list and opening them.
	const tries = 3
	for range tries {
		if head, err := newestHead(dir); err == nil {
			return head
		}
	}
	return ""
}

func newestHead(dir string) (string, error) {
	list, err := os.ReadFile(filepath.Join(dir, "tables.list"))
	if err != nil {
		return "", err
	}
	for _, name := range slices.Backward(strings.Fields(string(list))) {
		const enough = 4 << 10 // Refs are sorted, so only a few such as AUTO_MERGE come before HEAD.
		start, err := readStart(filepath.Join(dir, filepath.Base(name)), enough)
		if err != nil {
			return "", err
		}
		if head, found := headIn(start); found {
			return head, nil
		}
	}
	return "", nil
}

// The kinds of value that a ref's record has.
const (
	refDeleted = iota
	refHash
	refPeeledTag
	refSymbolic
)

// headIn looks for HEAD among the records of a table's first block.
func headIn(table []byte) (head string, found bool) {
	records, hashSize := firstRefs(table)
	r := recordReader{rest: records}
	for name := ""; len(r.rest) > 0 && name < "HEAD"; {
		shared := r.number()
		sizeAndKind := r.number()
		name = name[:min(shared, len(name))] + string(r.take(sizeAndKind>>3))
		r.number() // The update that wrote it.
		value := ""
		switch sizeAndKind & 7 {
		case refDeleted:
		case refHash:
			value = hex.EncodeToString(r.take(hashSize))
		case refPeeledTag:
			r.take(2 * hashSize)
		case refSymbolic:
			value = "ref: " + string(r.take(r.number()))
		}
		if name == "HEAD" && !r.short {
			return value, true
		}
	}
	return "", false
}

// firstRefs returns the records of a table's first block, if it is one of refs, and the size of a hash in them.
func firstRefs(table []byte) (records []byte, hashSize int) {
	r := recordReader{rest: table}
	hashSize = 20
	switch header := string(r.take(24)); {
	case strings.HasPrefix(header, "REFT\x02"):
		if string(r.take(4)) == "s256" {
			hashSize = 32
		}
	case !strings.HasPrefix(header, "REFT\x01"):
		return nil, 0
	}
	block := r.take(4)
	if r.short || block[0] != 'r' {
		return nil, 0
	}
	start := len(table) - len(r.rest)
	end := int(binary.BigEndian.Uint32(block) & 0xffffff)
	if end < start+2 || end > len(table) {
		return r.rest, hashSize
	}
	// A block ends with some offsets of three bytes, and their count.
	end -= 2 + 3*int(binary.BigEndian.Uint16(table[end-2:]))
	return table[start:max(start, end)], hashSize
}

// recordReader gives zero values once its bytes have run out, and then has short set.
type recordReader struct {
	rest  []byte
	short bool
}

func (r *recordReader) take(n int) []byte {
	if n > len(r.rest) {
		*r = recordReader{short: true}
		return nil
	}
	taken := r.rest[:n]
	r.rest = r.rest[n:]
	return taken
}

// number reads git's own kind of varint, in which each further byte also adds one.
// A number that is too large to be a size comes back as one that is still too large.
func (r *recordReader) number() int {
	const tooLarge = 1 << 20
	for n := 0; ; n = min(n+1, tooLarge) << 7 {
		next := r.take(1)
		if r.short {
			return 0
		}
		n |= int(next[0] & 0x7f)
		if next[0] < 0x80 {
			return n
		}
	}
}
