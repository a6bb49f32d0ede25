// The build tools and package managers of other languages.
import { type Command, each, type Family } from "../spec.js";

export const TOOLCHAINS: Family = {
  cargo: { subcommands: {}, values: ["+", "--color", "-Z"], options: { "--config": { value: "peek" } } },
  go: { operands: ["guess"], subcommands: { run: { approval: 1 } } },
  bundle: { operands: ["guess"], subcommands: { exec: { approval: 1 } } },
  ...each<Command>(["rustup", "gem", "composer", "dotnet", "mvn", "gradle", "make", "just", "bazel"], { approval: 1 }),
};
