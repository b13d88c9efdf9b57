version: "2"
run:
  build-tags: [real, controlplane]
linters:
  default: standard
  enable: [copyloopvar, depguard, errorlint, intrange, misspell, nilerr, revive, unconvert, unparam, usestdlibvars]
  settings:
    depguard:
      # Imports run one way: see docs/architecture.md.
      rules:
        models:
          list-mode: lax
          files: ["**/{trace,target,corpus,model}/*.go", "**/model/*/*.go", "**/internal/contract/*.go", "!$test"]
          deny: [{pkg: github.com/queueconform/queueconform, desc: what adapters and models see knows no engine}]
          allow: [github.com/queueconform/queueconform/trace, github.com/queueconform/queueconform/model, github.com/queueconform/queueconform/internal/contract, github.com/queueconform/queueconform/internal/usertext]
        impl:
          files: ["**/impl/*.go", "!**/adapters/**", "!$test"]
          deny: [{pkg: github.com/queueconform/queueconform, desc: impl shares no code with the model}]
        adapters:
          files: ["**/adapters/**", "!$test"]
          deny:
            - {pkg: github.com/queueconform/queueconform/internal, desc: a user must be able to write or copy any adapter}
        stages:
          files: ["**/internal/{capability,check,generate,observation,ops,report,shrink}/*.go", "!$test"]
          deny:
            - {pkg: github.com/queueconform/queueconform/internal/run, desc: only package run calls a target}
            - {pkg: github.com/queueconform/queueconform/internal/session, desc: only package run calls a target}
        session:
          files: ["**/internal/{run,session}/*.go", "!$test"]
          deny:
            - {pkg: github.com/queueconform/queueconform/internal/worker, desc: it is above the session}
            - {pkg: github.com/queueconform/queueconform/props, desc: it is above the session}
        library:
          files: ["**/{props,fuzz}/*.go", "**/internal/*/*.go", "!**/internal/{build,catalogue,supervise}/*.go", "!$test"]
          deny:
            - {pkg: github.com/queueconform/queueconform/internal/build, desc: library users must not have to import it}
            - {pkg: github.com/queueconform/queueconform/internal/catalogue, desc: library users must not have to import it}
            - {pkg: github.com/queueconform/queueconform/internal/supervise, desc: library users must not have to import it}
            - {pkg: github.com/queueconform/queueconform/adapters, desc: library users must not have to import it}
            - {pkg: github.com/queueconform/queueconform/impl, desc: library users must not have to import it}
            - {pkg: github.com/queueconform/queueconform/test, desc: library users must not have to import it}
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
