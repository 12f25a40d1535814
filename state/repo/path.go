package repo

import (
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// On a Mac one directory has many spellings: ~/code/app is ~/Code/App, and é is one character or two.

// RealPath returns the one name of an existing file or directory: absolute, with
// symlinks resolved, and spelt as the disk spells it.
func RealPath(path string) (string, error) {
	abs, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	resolved, err := filepath.EvalSymlinks(abs)
	if err != nil {
		return "", err
	}
	// The system may name another hard link, or another mount of the same disk.
	if known := systemPath(resolved); readAlike(known, resolved) {
		return known, nil
	}
	return resolved, nil
}

// Spelling returns a stored path as the disk spells it. Only letter case and the
// form of accents can change, so a path that is gone or now leads elsewhere stays as it is.
func Spelling(path string) string {
	if real, err := RealPath(path); err == nil && readAlike(real, path) {
		return real
	}
	return path
}

func readAlike(a, b string) bool {
	return a == b || strings.EqualFold(norm.NFC.String(a), norm.NFC.String(b))
}

// SameFile reports whether two paths lead to one file that exists.
func SameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

// ExpandHome puts the user's directory for a leading ~, since what a client or a view is given has passed no shell.
func ExpandHome(path string) (string, error) {
	if path != "~" && !strings.HasPrefix(path, "~/") {
		return path, nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return path, err
	}
	return home + path[1:], nil
}

// PathFrom returns the absolute path that someone in dir means.
func PathFrom(dir, path string) string {
	path, _ = ExpandHome(path) // Without a home the file is not found, and that error names it.
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}
