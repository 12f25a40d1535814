package diff

import "strings"

// slide moves each run of lines that is only added or only removed to where it reads best. A new function
// ends as the one above it does, so the same change can be drawn from inside the one or from the start of the other.
func slide(shared []pair, before, after []string) {
	at := func(i int) pair {
		switch {
		case i < 0:
			return pair{-1, -1}
		case i == len(shared):
			return pair{len(before), len(after)}
		}
		return shared[i]
	}
	adjoins := func(i int) bool { return at(i).before == at(i-1).before+1 && at(i).after == at(i-1).after+1 }
	for i := 0; i <= len(shared); i++ {
		// step leads from a shared line above the run to where it would be below it.
		step := pair{at(i).before - at(i-1).before - 1, at(i).after - at(i-1).after - 1}
		if (step.before == 0) == (step.after == 0) {
			continue
		}
		lines, from := after, at(i-1).after+1
		if step.before > 0 {
			lines, from = before, at(i-1).before+1
		}
		to := from + step.before + step.after
		up, down := 0, 0
		for i-up > 0 && adjoins(i-up-1) && lines[from-up-1] == lines[to-up-1] {
			up++
		}
		for i+down < len(shared) && adjoins(i+down+1) && lines[from+down] == lines[to+down] {
			down++
		}
		by := bestShift(lines, from, to, up, down)
		for j := i + by; j < i; j++ {
			shared[j] = pair{shared[j].before + step.before, shared[j].after + step.after}
		}
		for j := i; j < i+by; j++ {
			shared[j] = pair{shared[j].before - step.before, shared[j].after - step.after}
		}
		i += max(by, 0)
	}
}

// bestShift returns how far to move the run, which can go that far up and down. Among equals it takes the lowest.
func bestShift(lines []string, from, to, up, down int) int {
	const farthest = 100
	best := down
	cost := func(by int) int { return cutCost(lines, from+by) + cutCost(lines, to+by) }
	for by := down - 1; by >= max(-up, down-farthest); by-- {
		if cost(by) < cost(best) {
			best = by
		}
	}
	return best
}

// cutCost is low for a cut under an empty line, and above a line that is little indented.
func cutCost(lines []string, i int) int {
	const emptyLinesPassed = 4
	if i == len(lines) {
		return 0
	}
	cost := 0
	if i > 0 && strings.TrimSpace(lines[i-1]) != "" {
		cost = 1
	}
	for _, line := range lines[i:min(len(lines), i+emptyLinesPassed)] {
		if strings.TrimSpace(line) != "" {
			return cost + 2*(len(line)-len(strings.TrimLeft(line, " \t")))
		}
	}
	return cost
}
