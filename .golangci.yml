version: "2"
run:
  build-tags: [real]
linters:
  default: standard
  enable: [copyloopvar, errorlint, intrange, misspell, nilerr, revive, unconvert, unparam, usestdlibvars]
  exclusions:
    rules:
      # What package model exports only for the engine is deprecated for everybody else.
      - linters: [staticcheck]
        path: ^internal/
        text: 'SA1019: .* is deprecated: (It serves|They serve) the suite'
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
