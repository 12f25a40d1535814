package harness

import (
	"encoding/json"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const self = "github.com/yourcall-mcp/yourcall/cmd/harness"

type listedPackage struct {
	ImportPath                         string
	Imports, TestImports, XTestImports []string
}

func packages(t *testing.T) (all []listedPackage) {
	dependOnSource()
	out, err := exec.Command("go", "list", "-C", root, "-json=ImportPath,Imports,TestImports,XTestImports", "./...").Output()
	Must(t, err)
	Contains(t, string(out), self, "pgregory.net/rapid")
	for decoder := json.NewDecoder(strings.NewReader(string(out))); decoder.More(); {
		var p listedPackage
		Must(t, decoder.Decode(&p))
		all = append(all, p)
	}
	return all
}

func TestOnlyTestsImportTheHarness(t *testing.T) {
	inHarness := func(path string) bool { return strings.HasPrefix(path, self) }
	for _, p := range packages(t) {
		if !inHarness(p.ImportPath) && slices.ContainsFunc(p.Imports, inHarness) {
			t.Errorf("the source of %s imports the harness", p.ImportPath)
		}
	}
}

func TestEveryPropertyHasAFixedSeed(t *testing.T) {
	for _, p := range packages(t) {
		imports := slices.Concat(p.TestImports, p.XTestImports)
		if slices.Contains(imports, "pgregory.net/rapid") && !slices.Contains(imports, self+"/seed") {
			t.Errorf("the tests of %s use rapid, so one of them must import %s/seed", p.ImportPath, self)
		}
	}
}
