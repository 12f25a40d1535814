package diagram

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestALongWordBreaksAtItsBestJoints(t *testing.T) {
	for word, want := range map[string][]string{
		"cmd/shop/http/routes.go":   {"cmd/shop/", "http/", "routes.go"},
		"/internal/ledger":          {"/internal/", "ledger"},
		`C:\Projects\billing`:       {`C:\`, `Projects\`, "billing"},
		"https://example.com/a":     {"https://", "example.com/", "a"},
		"billing::ledger::Entry":    {"billing::", "ledger::", "Entry"},
		"payment_gateway_client":    {"payment_", "gateway_", "client"},
		"PaymentGatewayController":  {"Payment", "Gateway", "Controller"},
		"routes.go":                 {"routes.go"},
		"internationalisationrules": {"internationalisationrules"},
	} {
		if got := wrapAtJoints(word, 10, 14, 64); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestDiagramsWithLongNamesFitThePane(t *testing.T) {
	names := []string{"internal/cart%d/total/rounding.go", "OrderFulfilment%dServiceController", "com.example.shop%d.billing.Ledger",
		"payment_gateway%d_retry_client", "averyveryverylongnamewithnojoints%d"}
	kinds := []struct{ head, step string }{
		{"sequenceDiagram", "participant p%[1]d as %[2]s\np0->>p%[1]d: %[2]s\nNote over p%[1]d: %[2]s"},
		{"flowchart LR", "p0 -->|%[2]s| p%[1]d[%[2]s]"},
		{"flowchart TD", "subgraph g%[1]d[%[2]s]\np%[1]d[%[2]s]\nend\np0 --> p%[1]d"},
		{"stateDiagram", "state %[2]q as p%[1]d\np0 --> p%[1]d: %[2]s"},
		{"classDiagram", "class p%[1]d[%[2]q]\np%[1]d : +%[2]s\np0 <|-- p%[1]d"},
		{"erDiagram", "p0 ||--o{ %[2]q : r%[1]d"},
	}
	for _, kind := range kinds {
		for _, name := range names {
			lines := []string{kind.head}
			for i := 1; i <= 5; i++ {
				lines = append(lines, fmt.Sprintf(kind.step, i, fmt.Sprintf(name, i)))
			}
			for _, width := range []int{56, 70, 100} {
				if d := drawAndTrace(t, strings.Join(lines, "\n"), width); d.Width > width {
					t.Errorf("%d columns wide, with room for %d:\n%s", d.Width, width, show(d))
				}
			}
		}
	}
}
