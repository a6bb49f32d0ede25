// The clients of cloud providers, and the tools that provision them.
import { type Command, each, type Family } from "../spec.js";

export const CLOUD: Family = {
  ...each<Command>(["terraform", "tofu"], { subcommands: {}, options: { "-chdir": { value: "directory" } } }),
  ...each<Command>(["aws", "az", "gcloud"], { approval: 2 }),
  ...each<Command>(["fly", "vercel", "wrangler", "pulumi"], { approval: 1 }),
};
