package text

import (
	"fmt"
	"strings"
)

// Count returns "1 file" or "2 files".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// Some is [Count], but "" for none.
func Some(n int, noun string) string {
	if n == 0 {
		return ""
	}
	return Count(n, noun)
}

// Few names at most that many, and counts the rest under the noun.
func Few(names []string, most int, noun string) string {
	if len(names) > most {
		return strings.Join(names[:most], ", ") + " and " + Count(len(names)-most, noun)
	}
	return strings.Join(names, ", ")
}
