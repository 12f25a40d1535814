package hook

import "os"

// fileSize is 0 for anything but a regular file.
func fileSize(path string) int64 {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return 0
	}
	return info.Size()
}

// readTail returns up to most bytes from the end of a file, or none if it cannot be read.
func readTail(path string, most int64) []byte {
	size := fileSize(path)
	if size == 0 || most <= 0 {
		return nil
	}
	f, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer f.Close()
	tail := make([]byte, min(most, size))
	n, _ := f.ReadAt(tail, size-int64(len(tail))) // What could be read will do.
	return tail[:n]
}
