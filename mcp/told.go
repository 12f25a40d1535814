package mcp

import "sync"

// told is what an agent has been told that it needs to hear only once: for each topic, the last words about it.
type told struct{ words sync.Map }

// once returns the words, or "" if they are what the agent last heard about the topic.
// They count as heard only after [call.heard], since a cancelled result is read by nobody.
func (c *call) once(topic, about, words string) string {
	if last, _ := c.told.words.Load(topic); last == about || c.telling[topic] == about {
		return ""
	}
	if c.telling == nil {
		c.telling = map[string]string{}
	}
	c.telling[topic] = about
	return words
}

func (c *call) heard() {
	for topic, about := range c.telling {
		c.told.words.Store(topic, about)
	}
}
