version: "2"
run:
  build-tags: [real]
linters:
  default: standard
  enable: [copyloopvar, errorlint, intrange, misspell, nilerr, revive, unconvert, unparam, usestdlibvars]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
