// Has sandbox-runtime write its Seatbelt text as on a Mac, and reads the rules on files in it. No command is run.
import { SandboxManager, type SandboxRuntimeConfig, SandboxRuntimeConfigSchema } from "@anthropic-ai/sandbox-runtime";
import { vi } from "vitest";
import { isAtOrBelow } from "../../src/policy/profile/layout.js";

export async function seatbeltText(config: SandboxRuntimeConfig, home: string, cwd: string): Promise<string> {
  const platform = Object.getOwnPropertyDescriptor(process, "platform") as PropertyDescriptor;
  Object.defineProperty(process, "platform", { value: "darwin" });
  const spy = vi.spyOn(process, "cwd").mockReturnValue(cwd);
  vi.stubEnv("HOME", home);
  try {
    await SandboxManager.initialize(SandboxRuntimeConfigSchema.parse(config));
    const line = await SandboxManager.wrapWithSandbox("true");
    const quoted = /sandbox-exec -p '(.*)' \S+ -c true$/s.exec(line)?.[1];
    if (!quoted) throw new Error(`no Seatbelt text in ${line}`);
    return quoted.replaceAll(`'"'"'`, "'");
  } finally {
    await SandboxManager.reset();
    vi.unstubAllEnvs();
    spy.mockRestore();
    Object.defineProperty(process, "platform", platform);
  }
}

type Form = string | Form[];

function parse(text: string): Form[][] {
  const open: Form[][] = [[]];
  for (const [token] of text.matchAll(/;.*|#?"(?:\\.|[^"\\])*"|[()]|[^\s()]+/g)) {
    if (token === "(") open.push([]);
    else if (token === ")") open.at(-2)?.push(open.pop() as Form[]);
    else if (token[0] !== ";") open.at(-1)?.push(token[0] === '"' ? JSON.parse(token) : token);
  }
  return open[0] as Form[][];
}

function matches([name, ...rest]: Form[], path: string): boolean {
  const text = rest[0] as string;
  if (name === "subpath") return isAtOrBelow(path, text);
  if (name === "literal") return path === text;
  if (name === "regex") return new RegExp(text).test(path);
  if (name === "require-all") return rest.every((each) => matches(each as Form[], path));
  if (name === "require-not") return !matches(rest[0] as Form[], path);
  // Only plain files are asked about where this is used.
  if (name === "vnode-type") return false;
  throw new Error(`unknown filter ${name}`);
}

const OPERATIONS = {
  read: "file-read-data",
  write: "file-write-data",
  create: "file-write-create",
  move: "file-write-unlink",
};

export type Seatbelt = Record<keyof typeof OPERATIONS, (path: string) => boolean | "unsure">;

/**
 * The last rule that matches decides. The library's source also says that a rule on one operation beats a later one on
 * `file-write*`. Where those two readings differ, the answer is "unsure".
 */
export function readSeatbelt(text: string): Seatbelt {
  const rules = parse(text).map(([action, ...rest]) => ({
    action,
    names: rest.filter((each) => typeof each === "string"),
    filters: rest.filter((each) => typeof each !== "string").filter(([name]) => name !== "with"),
  }));
  const judge = (operation: string) => (path: string) => {
    const covers = (name: string): boolean =>
      name === operation || name === "default" || (name.endsWith("*") && operation.startsWith(name.slice(0, -1)));
    const matching = rules.filter(
      ({ names, filters }) =>
        names.some(covers) && (filters.length === 0 || filters.some((each) => matches(each, path))),
    );
    const last = matching.at(-1);
    const exact = matching.findLast(({ names }) => names.includes(operation)) ?? last;
    return last?.action === exact?.action ? last?.action === "allow" : "unsure";
  };
  return Object.fromEntries(Object.entries(OPERATIONS).map(([name, each]) => [name, judge(each)])) as Seatbelt;
}
