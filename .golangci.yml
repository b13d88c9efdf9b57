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
          files: ["**/trace/*.go", "**/model/*.go", "**/target/*.go", "**/corpus/*.go", "**/internal/{cast,condition,count,form,keys,orders,spelling}/*.go", "!$test"]
          deny: [{pkg: github.com/queueconform/queueconform, desc: "what adapters and models see knows no engine"}]
          allow:
            - github.com/queueconform/queueconform/trace
            - github.com/queueconform/queueconform/model
            - github.com/queueconform/queueconform/internal/cast
            - github.com/queueconform/queueconform/internal/condition
            - github.com/queueconform/queueconform/internal/count
            - github.com/queueconform/queueconform/internal/orders
            - github.com/queueconform/queueconform/internal/spelling
        impl:
          files: ["**/impl/*.go", "!**/adapters/**", "!$test"]
          deny: [{pkg: github.com/queueconform/queueconform, desc: "impl shares no code with the model"}]
        vocabulary:
          files: ["**/internal/engine/{caller,finding,interleave,kinds,ledger,marks,observation,profile,reference,stacks}/*.go", "!$test"]
          deny:
            - {pkg: github.com/queueconform/queueconform/internal/engine/check, desc: it is a stage that uses these}
            - {pkg: github.com/queueconform/queueconform/internal/engine/search, desc: it is a stage that uses these}
        pure:
          files: ["**/internal/engine/**", "!**/internal/engine/{driver,session}/**", "!$test"]
          deny:
            - {pkg: github.com/queueconform/queueconform/internal/engine/execute, desc: only the driver calls a target}
            - {pkg: github.com/queueconform/queueconform/internal/engine/driver, desc: only the driver calls a target}
        execute:
          files: ["**/internal/engine/{execute,search}/**", "!$test"]
          deny:
            - {pkg: github.com/queueconform/queueconform/internal/engine/check, desc: it judges nothing}
        engine:
          files: ["**/internal/engine/**", "!**/internal/engine/session/**", "!$test"]
          deny:
            - {pkg: github.com/queueconform/queueconform/internal/engine/session, desc: it is above the stages}
            - {pkg: github.com/queueconform/queueconform/internal/report, desc: it is above the stages}
        session:
          files: ["**/internal/{engine,files,report}/**", "!$test"]
          deny:
            - {pkg: github.com/queueconform/queueconform/internal/worker, desc: it is above the session}
        worker:
          files: ["**/internal/{engine,files,report,worker}/**", "!$test"]
          deny:
            - {pkg: github.com/queueconform/queueconform/internal/library, desc: it is a way in}
            - {pkg: github.com/queueconform/queueconform/internal/supervise, desc: it is a way in}
            - {pkg: github.com/queueconform/queueconform/props, desc: it is a way in}
            - {pkg: github.com/queueconform/queueconform/fuzz, desc: it is a way in}
        library:
          files: ["**/{props,fuzz}/*.go", "**/internal/{engine,files,library,report,worker}/**", "!$test"]
          deny:
            - {pkg: github.com/queueconform/queueconform/internal/build, desc: only the command needs it}
            - {pkg: github.com/queueconform/queueconform/internal/catalogue, desc: only the command needs it}
            - {pkg: github.com/queueconform/queueconform/internal/config, desc: only the command needs it}
            - {pkg: github.com/queueconform/queueconform/internal/supervise, desc: only the command needs it}
            - {pkg: github.com/queueconform/queueconform/internal/selfcheck, desc: only the command needs it}
            - {pkg: github.com/queueconform/queueconform/adapters, desc: only the command needs it}
            - {pkg: github.com/queueconform/queueconform/impl, desc: only the command needs it}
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
