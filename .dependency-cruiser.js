// The arrows of docs/architecture.md, checked by `npm run lint`.

const CORE = ["engine", "paths", "programs", "shell", "config", "policy", "agents", "secrets", "report"];
const PORTABLE = [...CORE, "analysis", "import"];
const MACHINE = [...PORTABLE, "node", "undo", "sandbox", "gate", "setup"];

/** The folders of src/ that each may import, besides itself and basics/. */
const MAY_IMPORT = {
  basics: [],
  engine: [],
  paths: ["engine"],
  programs: [],
  shell: ["paths", "programs"],
  config: ["programs"],
  policy: ["engine", "paths", "programs", "shell", "config"],
  agents: ["engine", "paths", "programs", "shell", "config", "policy"],
  secrets: ["engine", "paths", "programs", "config", "policy", "agents"],
  report: CORE,
  analysis: CORE,
  import: [...CORE, "analysis"],
  node: [...PORTABLE, "node"],
  sandbox: [...PORTABLE, "node"],
  undo: [...PORTABLE, "node"],
  gate: [...PORTABLE, "node", "undo"],
  setup: [...PORTABLE, "node", "sandbox"],
  pi: MACHINE,
  cli: MACHINE,
  hooks: MACHINE,
  launcher: [],
  playground: PORTABLE,
};

/** The playground has to say when a profile is more than bubblewrap can mount, and what the proxy would refuse. */
const ALSO = { playground: ["^src/sandbox/(mounts|experimental|network/address)\\.ts$"] };

const inside = (folders) => `^src/(${folders.join("|")})/`;

const forbid = (name, from, to) => ({ name, severity: "error", from, to });

export default {
  forbidden: [
    ...Object.entries(MAY_IMPORT).map(([folder, allowed]) =>
      forbid(
        `arrows-from-${folder}`,
        { path: inside([folder]) },
        { path: "^src/[^/]+/", pathNot: [inside([folder, "basics", ...allowed]), ...(ALSO[folder] ?? [])] },
      ),
    ),
    // An entry such as src/index.ts exports from many folders, so importing it would be a way around the arrows.
    forbid("entries-are-for-users", { path: inside(["basics", ...MACHINE]) }, { path: "^src/[^/]+$" }),
    forbid("folder-without-arrows", { path: "^src/[^/]+/", pathNot: inside(Object.keys(MAY_IMPORT)) }, {}),
    forbid("runs-in-a-browser", { path: inside(["basics", ...PORTABLE, "playground"]) }, { dependencyTypes: ["core"] }),
    forbid("only-pi-knows-pi", { path: "^src/", pathNot: inside(["pi"]) }, { path: "@earendil-works/" }),
    // An import that is not resolved would escape all the other rules.
    forbid("unresolved", {}, { couldNotResolve: true, path: "^\\." }),
    forbid("cycle", {}, { circular: true }),
  ],
  // TypeScript 7 has no parser that JavaScript can call.
  options: { parser: "swc", doNotFollow: { path: "node_modules|^dist/" } },
};
