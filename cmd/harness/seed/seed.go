// Package seed makes tests draw the same random cases in every run, so that a commit that has passed passes again.
// A package whose tests use rapid imports it for that effect. `make properties` draws other cases.
package seed

import (
	"cmp"
	"flag"
	"math/rand/v2"
	"os"
	"strconv"

	_ "pgregory.net/rapid" // It must have defined its flags before init sets one.
)

// Value is the seed of this run: YOURCALL_SEED, or else 1.
var Value = fromEnvironment()

func fromEnvironment() uint64 {
	value, err := strconv.ParseUint(cmp.Or(os.Getenv("YOURCALL_SEED"), "1"), 10, 64)
	if err != nil || value == 0 { // To rapid, 0 means any seed.
		panic("YOURCALL_SEED must be a whole number above 0.")
	}
	return value
}

// RAPID_SEED and -rapid.seed still win, since they are how rapid replays one failure.
func init() {
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		_ = seed.Set(strconv.FormatUint(Value, 10)) // It takes any number.
	}
}

// Rand returns one of this run's independent streams of random numbers.
func Rand(stream int) *rand.Rand { return rand.New(rand.NewPCG(Value, uint64(stream))) }
