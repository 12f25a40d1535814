GO ?= go

.PHONY: build install demo docs plugin test properties lint lint-web bundle extras snapshot bench soak clients live fuzz pictures clean

build: bundle
	CGO_ENABLED=0 $(GO) build -o bin/yourcall ./cmd/yourcall

install: bundle
	CGO_ENABLED=0 $(GO) install ./cmd/yourcall

demo: build
	bin/yourcall demo

# TESTFLAGS=-race adds the race detector, as CI does. On a small, busy machine Go's own ten minutes are too few.
# Packages start in the order given, so the slowest come first. They wait a good deal, so three run at once even on two cores.
# `make lint` vets. Only the race detector needs cgo. Without it the tests reuse the packages that were compiled for the program.
# GOGC trades memory for time in the compiler, the linker and the tests. The program that they start does not inherit it.
test: build
	$(if $(findstring -race,$(TESTFLAGS)),,CGO_ENABLED=0 GOGC=400) YOURCALL_BINARY=$(CURDIR)/bin/yourcall \
		$(GO) test -p=3 -vet=off -timeout=40m $(TESTFLAGS) ./web ./tui ./mcp ./...

# The packages whose tests draw random cases, with a new seed unless SEED gives one.
RANDOMISED = $(GO) list -f '{{.ImportPath}} {{.TestImports}} {{.XTestImports}}' ./... | awk '/\[.*harness\/seed/ {print $$1}'
properties: build
	@seed=$(or $(SEED),$$(($$(od -An -N4 -tu4 /dev/urandom) + 1))); \
	echo "The seed is $$seed. To repeat this run: make properties SEED=$$seed"; \
	YOURCALL_SEED=$$seed RAPID_NOFAILFILE=true YOURCALL_BINARY=$(CURDIR)/bin/yourcall \
		$(GO) test -count=1 -timeout=2h $(TESTFLAGS) $$($(RANDOMISED))

lint: lint-web
	$(GO) vet ./...
	GOOS=darwin $(GO) vet ./...
	golangci-lint run ./...

# Mermaid, Tailwind and daisyUI go into the binary when npm can fetch them. Without them
# it still builds, and its pages load the same pinned files from a CDN.
bundle:
	@if command -v npm >/dev/null && $(MAKE) --no-print-directory -s web/static/bundled; then :; else \
		echo "Mermaid, Tailwind and daisyUI are not bundled: that needs npm. The browser will load them from a CDN." >&2; fi

web/static/bundled: web/libraries.json web/bundle.js web/node_modules
	node web/bundle.js

web/node_modules: web/package.json web/package-lock.json
	cd web && npm ci --loglevel=error
	touch $@

lint-web: web/node_modules
	cd web && npm run --silent lint && npm run --silent types
	web/node_modules/.bin/eslint -c web/eslint.config.js $(PEERS)

# What a release holds beside the binary. A release always has the libraries, so here bundling must not fail.
extras: web/static/bundled
	CGO_ENABLED=0 $(GO) build -trimpath -o bin/yourcall ./cmd/yourcall
	mkdir -p bin/extras/completions bin/extras/man
	for shell in bash zsh fish; do bin/yourcall completion $$shell >bin/extras/completions/yourcall.$$shell || exit; done
	bin/yourcall man >bin/extras/man/yourcall.1
	gzip -9nf bin/extras/man/yourcall.1
	.ci/notices >bin/extras/THIRD_PARTY_NOTICES

# Every platform's release, in dist/. It publishes nothing.
snapshot:
	goreleaser release --snapshot --clean

PEERS = cmd/harness/testdata/node

# The targets from here to pictures are described in docs/performance.md and docs/architecture.md.
bench: build $(PEERS)/node_modules
	YOURCALL_BINARY=$(CURDIR)/bin/yourcall $(GO) test -tags bench -count=1 -timeout=30m -v ./cmd/harness/bench

KILLS ?= 1000
soak:
	YOURCALL_SOAK_KILLS=$(KILLS) YOURCALL_SEED=$(or $(SEED),1) $(GO) test -count=1 -timeout=2h -v ./cmd/harness/soak

clients: $(PEERS)/node_modules
	$(GO) test -tags clients -count=1 ./cmd/harness/live

$(PEERS)/node_modules: $(PEERS)/package.json $(PEERS)/package-lock.json
	cd $(PEERS) && npm ci --ignore-scripts --loglevel=error
	touch $@

# The real coding agents, which need Node.js 22, in a network that has only loopback. RUN picks among the tests.
AGENTS = cmd/harness/live/testdata/agents
RUN ?= ^TestLive
live: build $(AGENTS)/node_modules
	YOURCALL_BINARY=$(CURDIR)/bin/yourcall $(GO) test -tags live -exec 'unshare --map-root-user --net' \
		-count=1 -timeout=30m -v -run '$(RUN)' ./cmd/harness/live

$(AGENTS)/node_modules: $(AGENTS)/package.json
	cd $(AGENTS) && npm install --no-package-lock --ignore-scripts --loglevel=error
	touch $@

FUZZTIME ?= 30s
fuzz:
	@set -e; for package in $$($(GO) list ./...); do for target in $$($(GO) test -list '^Fuzz' $$package | grep '^Fuzz'); do \
		echo "$$target"; $(GO) test -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 2s $$package; done; done

pictures: bundle
	$(GO) test -tags pictures -count=1 ./cmd/harness/pictures

# The tests fail while the tool reference is stale.
docs:
	$(GO) test ./mcp -run TestTheToolReferenceIsCurrent -update

# The same for the plugin's servers and hooks, which come from the table that `yourcall setup` uses.
plugin:
	$(GO) test ./cmd/yourcall/internal/clients -run TestThePluginHasWhatSetupWrites -update

clean:
	rm -rf bin dist web/node_modules web/static/bundled $(PEERS)/node_modules $(AGENTS)/node_modules
