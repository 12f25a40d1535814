//go:build !darwin

package repo

// systemPath has nothing to ask: on Linux a name has one spelling.
func systemPath(path string) string { return path }
