// Go and its usual tools.

import type { Command, Family, Option } from "../../spec.js";
import { building, ownProgram } from "../builds.js";
import { ANY_TEXT, FOLDER, INSTALLS, RUNS, strict } from "../common.js";
import { all, list } from "../lists.js";
import { mentions, through } from "../loads.js";
import { GO_TOOLCHAIN } from "./loads.js";

const BUILDS: Command = {
  ...RUNS, operands: ["maybe-read"],
  values: list("-tags, -mod, -p, -run, -skip, -bench, -count, -timeout, -parallel, -coverpkg"),
  options: {
    ...all<Option>("-o, -coverprofile, -cpuprofile, -memprofile, -trace", { value: "write" }),
    ...all<Option>("-exec, -toolexec, -vettool", { value: "script" }), "-C": { value: "directory" },
    ...all<Option>("-ldflags, -gcflags, -asmflags", ANY_TEXT),
  },
};
const FORMATS: Command = {
  builds: true, effect: "read", style: "go", operands: ["read"], help: ["-h", "-help", "--help", "-version", "--version"],
  flags: list("-l, -d, -e, -s, -v, -extra, -format-only"), values: list("-r, -local, -lang, -modpath"),
  options: { "-w": { effect: "write", changes: { operands: ["both"] } }, "-cpuprofile": { value: "write" } },
};

export const GO: Family = {
  go: {
    effect: "read", style: "go", help: ["-h", "-help", "--help"], options: { "-C": { value: "directory" } },
    loads: [GO_TOOLCHAIN],
    variables: /^(GO(FLAGS|ENV|ROOT|TOOLCHAIN|CACHEPROG|AUTH|PROXY)|CC|CXX|GCCGO|PKG_CONFIG)$/,
    subcommands: {
      help: strict("read"), version: { ...strict("read", "-m, -v, -json"), operands: ["read"] },
      doc: { ...strict("read", "-all, -c, -cmd, -short, -src, -u"), options: { "-C": { value: "directory" } } },
      env: {
        ...strict("read", "-json, -changed"), options: all<Option>("-w, -u", { effect: "write" }),
        refine: ({ operands }) => (operands.includes("GOAUTH") ? { effect: "secret" } : undefined),
      },
      list: {
        ...strict("read", "-m, -json, -deps, -e, -find, -test, -buildvcs, -trimpath, -race", "-f, -tags"),
        options: {
          "-modfile": FOLDER, "-C": { value: "directory" },
          ...all<Option>("-u, -versions, -retracted", { effect: "remote-read" }),
          ...all<Option>("-export, -compiled", { effect: "run" }),
          "-mod": { value: (mode) => (/^(readonly|vendor)$/.test(mode) ? undefined : { effect: "write" }) },
        },
      },
      ...all("build, test, vet, generate, fix", building(BUILDS, ({ operands }) => !operands.some((name) => name.includes("@")))),
      ...all("install, get", BUILDS),
      run: { ...BUILDS, builds: ownProgram, optionsFirst: true, operands: ["guess"], approval: 1 },
      fmt: { effect: "write", builds: true, flags: ["-x"], options: { "-n": { instead: "read" } } },
      clean: { effect: "write", flags: list("-cache, -testcache, -modcache, -fuzzcache, -i, -r, -x"),
        options: { "-n": { instead: "read" } } },
      telemetry: { effect: "read", subcommands: all("on, off, local", { effect: "write" }) },
      mod: { subcommands: {
        graph: strict("read", "-x", "-go"), why: strict("read", "-m, -vendor"), verify: strict("read"),
        tidy: { effect: "write", flags: list("-v, -e, -x"), values: list("-go, -compat"),
          options: { "-diff": { instead: "read" } } },
        edit: {
          effect: "write", flags: ["-fmt"], options: all<Option>("-json, -print", { instead: "read" }),
          values: list("-go, -module, -toolchain, -require, -droprequire, -replace, -dropreplace, -exclude, -retract"),
        },
        ...all("init, vendor, download", { effect: "write", flags: list("-x, -v, -e, -json") }),
      } },
      work: { subcommands: {
        ...all("init, use, sync, vendor", { effect: "write" }),
        edit: { effect: "write", flags: ["-fmt"], values: list("-go, -use, -dropuse, -replace, -dropreplace"),
          options: all<Option>("-json, -print", { instead: "read" }) },
      } },
      tool: { effect: "read", approval: 1, subcommands: {
        dist: { subcommands: { list: strict("read", "-json, -broken") } },
        cover: { effect: "read", options: {
          "-func": { value: "read" }, "-html": { value: "read", effect: "run" }, "-o": { value: "write" },
        } },
        nm: { ...strict("read", "-n, -size, -type", "-sort"), operands: ["read"] },
        objdump: { ...strict("read", "-S, -gnu", "-s"), operands: ["read"] },
        buildid: { ...strict("read"), operands: ["read"] },
        ...all("pprof, trace, compile, link, vet", RUNS),
      } },
    },
    examples: {
      read: ["go version", "go env GOPATH", "go doc fmt.Println"], "remote-read": ["go list -m -u all"],
      write: ["go env -w GOFLAGS=-v", "go mod tidy", "go list -mod=mod all"],
      run: ["go test -run X ./...", "go build -ldflags '-s -w'"],
      unknown: ["go list -toolexec x ."],
    },
  },
  gofmt: { ...FORMATS, examples: { read: ["gofmt -l ."], write: ["gofmt -s -w ."] } },
  goimports: { ...FORMATS, examples: { read: ["goimports -d ."], write: ["goimports -w ."] } },
  gofumpt: { ...FORMATS, examples: { read: ["gofumpt -l ."], write: ["gofumpt -w ."] } },
  // Its config can load plugins, and can switch fixes on.
  "golangci-lint": {
    help: ["-h", "--help", "--version"], loads: [through("run", ".golangci.*", mentions("custom"))],
    subcommands: {
      run: { ...INSTALLS, builds: true, options: { "--fix": { effect: "write" }, "-c --config": { value: "read" } } },
      ...all("linters, formatters", building(RUNS)), custom: RUNS, fmt: building({ effect: "write" }),
      migrate: { effect: "write" },
      ...all("help, version", strict("read", "--json, --short, --debug, -v --verbose", "--format")),
      cache: { subcommands: { status: strict("read"), clean: { effect: "write" } } },
      config: { subcommands: { path: strict("read") } },
    },
    examples: { read: ["golangci-lint version"], run: ["golangci-lint run ./..."] },
  },
  // It compiles the packages, and with them any C that they hold.
  staticcheck: {
    builds: true, effect: "run", style: "go", help: ["-h", "--help", "-version", "--version", "-list-checks"],
    values: list("-checks, -f, -tags, -go"), options: { "-explain": { value: "text", instead: "read" } },
    examples: { read: ["staticcheck -explain SA1000"], run: ["staticcheck ./..."] },
  },
};
