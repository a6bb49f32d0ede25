// The build tools and package managers of other languages.
import { type Command, each, type Family } from "../spec.js";
import { GO } from "./toolchains/go.js";

export const TOOLCHAINS: Family = {
  ...GO,
  cargo: { subcommands: {}, values: ["+", "--color", "-Z"], options: { "--config": { value: "peek" } } },
  bundle: { operands: ["guess"], subcommands: { exec: { approval: 1 } } },
  ...each<Command>(["rustup", "gem", "composer", "dotnet", "mvn", "gradle", "bazel"], { approval: 1 }),
};
