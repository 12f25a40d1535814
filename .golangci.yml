version: "2"
run:
  allow-serial-runners: true
  build-tags: [bench, clients, live, pictures]
linters:
  default: standard
  enable: [bodyclose, copyloopvar, errorlint, misspell, nolintlint, unconvert, unparam, usestdlibvars, wastedassign]
  settings:
    staticcheck:
      # ST1005: errors here are whole sentences, read by people and models.
      checks: [all, -ST1005]
  exclusions:
    presets: [std-error-handling]
    rules:
      # Package jsonfile reaches it by reflection.
      - { path: ^state/, linters: [unused], text: field unknown is unused }
formatters:
  enable: [gofmt]
