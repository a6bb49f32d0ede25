// The clients of code hosts, and version control other than git.
import { type Command, each, type Family } from "../spec.js";

export const FORGES: Family = {
  gh: { subcommands: {}, approval: 2, values: ["-R --repo"] },
  ...each<Command>(["hg", "svn", "jj"], { approval: 1 }),
};
