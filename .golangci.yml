version: "2"

run:
  build-tags: [audio]
  allow-parallel-runners: true

linters:
  default: standard
  enable:
    - asasalint
    - bidichk
    - bodyclose
    - copyloopvar
    - durationcheck
    - errorlint
    - exptostd
    - fatcontext
    - funlen
    - gocheckcompilerdirectives
    - gocognit
    - gocritic
    - godox
    - intrange
    - makezero
    - mirror
    - modernize
    - nilnesserr
    - nolintlint
    - nosprintfhostport
    - predeclared
    - reassign
    - revive
    - rowserrcheck
    - testifylint
    - thelper
    - unconvert
    - usestdlibvars
    - usetesting
    - wastedassign
    - zerologlint
  settings:
    errcheck:
      exclude-functions:
        - (*github.com/google/renameio/v2.PendingFile).Cleanup
        - (*database/sql.Tx).Rollback
    funlen: {lines: 80, statements: -1}
    gocognit: {min-complexity: 30}
    modernize: {disable: [stringsbuilder]}
    nolintlint: {require-explanation: true, require-specific: true}
    testifylint:
      disable: [float-compare, go-require]
    thelper:
      test: {name: false, begin: false}
      benchmark: {name: false, begin: false}
      tb: {name: false, begin: false}
    revive:
      rules:
        - name: blank-imports
        - name: context-as-argument
          arguments: [{allowTypesBefore: "*testing.T,testing.TB"}]
        - name: context-keys-type
        - name: dot-imports
        - name: error-return
        - name: errorf
        - name: exported
          arguments: [disableStutteringCheck, disableChecksOnMethods, disableChecksOnConstants]
        - name: indent-error-flow
        - name: package-comments
        - name: receiver-naming
        - name: superfluous-else
        - name: time-equal
        - name: unused-parameter
        - name: var-naming
          arguments: [[], [], [{skipPackageNameChecks: true}]]
  exclusions:
    presets: [std-error-handling]
    rules:
      # Tables of cases are long.
      - {path: _test\.go, linters: [funlen, gocognit]}
      # This one is in the code that cgo generates.
      - {path: internal/voice/native/, linters: [gocritic], text: dupSubExpr}
      # Errors are shown and spoken as sentences, and some open with a name.
      - {linters: [staticcheck], text: ST1005}

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
