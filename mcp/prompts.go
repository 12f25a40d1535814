package mcp

import (
	"cmp"
	"context"
	"strings"

	protocol "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

// prompt is a slash command. Its text is the user's request, and so may give orders.
type prompt struct {
	name, about string
	// argument is what the user types after the command; without it the subject is fallback.
	argument, argumentAbout, fallback string
	opening, steps                    string
}

func prompts() []prompt {
	return []prompt{{
		name: "brainstorm", about: "Explore a design together in yourcall, and end with a written plan",
		argument: "topic", argumentAbout: "What to think through", fallback: "what we are working on (ask me if that is not clear)",
		opening: "Brainstorm with me in yourcall. The topic: ",
		steps: `1. Read the code and the docs that bear on it first. Do not ask me what you can find out.
2. Split the topic into the few choices that matter, and start with those that the others depend on. Keep each round small.
3. For each, offer two to four options that really differ, with honest pros and cons. Recommend one, and say why.
4. Show rather than tell: a small Mermaid diagram for a structure or a flow, an HTML mock-up for a screen. Tailwind and daisyUI 5 are loaded, so a mock-up is short:
   <div data-theme="corporate" class="hero min-h-screen bg-base-200"><div class="card bg-base-100"><div class="card-body"><h2 class="card-title">Your order</h2><button class="btn btn-primary">Pay</button></div></div></div>
   Give it the look of my uiux_style, if I have one, starting from the nearest daisyUI theme (such as light, dark, corporate, lofi, cupcake, nord or wireframe). I see it at desktop, tablet and phone widths, and pin comments on its elements. No script runs, so draw each state that matters.
5. An option that I eliminate stays out, and my reason tells you what else to drop. Take my comments and my own options into the next round.
6. When the choices are made, sum them up in a few lines. Write no code before then.`,
	}, {
		name: "review", about: "Review code, with a finding for each thread in yourcall",
		argument: "target", argumentAbout: "A branch, a commit, a path or a pull request", fallback: "the changes on this branch, uncommitted ones included",
		opening: "Review code, and put your findings to me in yourcall. The target: ",
		steps: `1. Read all of it, with the code around it, and check each finding before you post it. If there are none, say so in the chat.
2. Post them together, the worst first, one finding to a thread. The title states the fault. The body gives the place, how it goes wrong, and the fix as a short diff.
3. Tag each high, medium or low, and with its kind, so that I can filter and answer many at once. Offer answers such as Fix, Later and Skip.
4. Set a summary of one or two lines. Do not print the findings in the chat as well.
5. Change nothing until I answer. Then make the fixes that I chose, and report on each thread as you go.
6. Resolve what is small and certain, defer what I put off, and leave open what I should look at again.`,
	}, {
		name: "decide", about: "Settle one question in yourcall, and record why",
		argument: "question", argumentAbout: "What has to be decided", fallback: "the one that is open in our conversation (ask me if that is not clear)",
		opening: "Help me make one decision in yourcall. The question: ",
		steps: `1. Look first at whether it has been decided already, and at the facts in the code. If it has, tell me, and stop.
2. Post one question that stands alone: what is at stake, the constraints, and what would be hard to undo.
3. Offer two to four options, doing nothing among them if that is real, and weigh them all by the same measures. Recommend one, and say what would change your mind.
4. Only my choice settles it. Your recommendation does not, and neither does my silence.
5. If I ask or object, answer that and revise the options. Once I have chosen, say what follows from it.`,
	}}
}

func (h *host) addPrompts(s *server.MCPServer) {
	for _, p := range prompts() {
		declared := protocol.Prompt{Name: p.name, Description: p.about, Arguments: []protocol.PromptArgument{{Name: p.argument, Description: p.argumentAbout}}}
		s.AddPrompt(declared, func(_ context.Context, request protocol.GetPromptRequest) (*protocol.GetPromptResult, error) {
			text := strings.Join([]string{
				p.opening + cmp.Or(strings.TrimSpace(request.Params.Arguments[p.argument]), p.fallback),
				p.steps,
				"The tools: " + h.lead.round + " " + h.lead.ask + " At the end, " + h.lead.keep + ".",
				cmp.Or(h.briefing(), "I have set no preferences. If one would change what you show me, ask once.") + "\n" + preferenceMeanings,
			}, "\n\n")
			return protocol.NewGetPromptResult(p.about, []protocol.PromptMessage{protocol.NewPromptMessage(protocol.RoleUser, protocol.NewTextContent(text))}), nil
		})
	}
}

const preferenceMeanings = "uiux_level is how much I know about interface design: explain more, and decide more for me, the lower it is. " +
	"uiux_style is the look that mock-ups should have. For questioning_style, autonomous_review means that you draft the whole thing " +
	"and I review it once; collaborative_stepwise means one question at a time."
