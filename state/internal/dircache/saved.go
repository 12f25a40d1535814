package dircache

import (
	"encoding/json"
	"fmt"
	"hash/crc32"
	"os"

	"github.com/yourcall-mcp/yourcall/state/internal/atomicfile"
)

// A saved cache is a line with the checksum of the JSON that follows it.
const sumLength = len("01234567\n")

func sumLine(data []byte) string { return fmt.Sprintf("%08x\n", crc32.ChecksumIEEE(data)) }

// Load returns what [Save] left at path, or the zero value if that is missing or was changed in any way.
func Load[T any](path string) T {
	var v, none T
	data, err := os.ReadFile(path)
	if err != nil || len(data) < sumLength || string(data[:sumLength]) != sumLine(data[sumLength:]) || json.Unmarshal(data[sumLength:], &v) != nil {
		return none
	}
	return v
}

// Save leaves v for other processes. If it cannot, they only have more to read.
func Save(path string, v any) {
	if data, err := json.Marshal(v); err == nil {
		_ = atomicfile.WriteUnsynced(path, append([]byte(sumLine(data)), data...))
	}
}
