// Runs the real Claude Code or Codex against the mock model: with a scratch home, a dummy key, none of our
// environment, and in a network namespace that has only loopback.
import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, mkdirSync } from "node:fs";
import { createServer } from "node:http";
import type { Server } from "node:net";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { stringify } from "smol-toml";
import { describeWith, programPath } from "../support/programs.js";
import { ROOT } from "../support/root.js";
import { CLIENTS_BIN } from "./install.js";
import { type Call, MockModel, type ToolResult, type Turn } from "./mock-model.js";

export type Client = "claude" | "codex";

/** A `workspace()` is one. The client's temporary folder is made beside `home`. */
export interface Place {
  home: string;
  cwd: string;
}

export interface RunOptions extends Place {
  calls: Turn[];
  prompt?: string;
  /** More options for `claude -p` or `codex exec`. */
  args?: string[];
  env?: Record<string, string>;
  /** Goes on with the last session in this place. */
  resume?: boolean;
  /** The run may end before its script does. */
  mayStop?: boolean;
}

export interface ClientRun {
  /** One for each call, in the order in which they were made. */
  results: ToolResult[];
  /** What the model was told about this call. */
  textOf(call: Call): string;
  /** Every byte that the model was sent. */
  sent: string;
  /** What the client printed. */
  output: string;
}

// Each run has a namespace of its own, so the port is always free.
const PORT = 8400;
const MODEL_URL = `http://127.0.0.1:${PORT}`;
const LIMIT_MS = 240_000;

const CODEX_ONLINE =
  "apps plugins remote_plugin daemon_auto_start daemon_updates in_app_updates api_key_model_discovery";

// Given as options, so that config.toml holds only what a test puts there.
const CODEX_OPTIONS = [
  'model="gpt-5.5"',
  'model_provider="mock"',
  `model_providers.mock={name="mock",base_url="${MODEL_URL}/v1",env_key="MOCK_KEY",wire_api="responses"}`,
  'web_search="disabled"',
  'otel.metrics_exporter="none"',
  "check_for_update_on_startup=false",
  "analytics.enabled=false",
  "feedback.enabled=false",
  ...CODEX_ONLINE.split(" ").map((feature) => `features.${feature}=false`),
].flatMap((setting) => ["-c", setting]);

const ENVIRONMENTS: Record<Client, Record<string, string>> = {
  claude: {
    ANTHROPIC_BASE_URL: MODEL_URL,
    ANTHROPIC_API_KEY: "dummy",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    DISABLE_TELEMETRY: "1",
    DISABLE_ERROR_REPORTING: "1",
    DISABLE_AUTOUPDATER: "1",
  },
  codex: { MOCK_KEY: "dummy" },
};

/** A suite that starts the real clients. */
export function describeClients(name: string, body: () => void): void {
  describeWith(["unshare", "setpriv", "ip", "bash", "git"], name, body);
}

/** Starts a program in new namespaces, where the model is all that it can reach. */
export function startOffline(
  [program = "", ...args]: string[],
  { home, cwd, env }: Place & { env?: Record<string, string> },
  model = new MockModel([]),
): ChildProcessWithoutNullStreams {
  const temporary = join(dirname(home), "tmp");
  mkdirSync(temporary, { recursive: true });
  const namespaces = ["--net", "--pid", "--fork", "--kill-child", "--mount-proc"];
  const first = [process.execPath, join(ROOT, "test", "clients", "offline.js"), programPath("ip"), String(PORT)];
  if (process.getuid?.() !== 0) {
    // The user keeps their number, by which Codex names a folder in /tmp. The capabilities are only for loopback.
    namespaces.push("--map-current-user", "--keep-caps");
    first.push(programPath("setpriv"), "--inh-caps=-all", "--ambient-caps=-all");
  }
  const child = spawn(programPath("unshare"), [...namespaces, ...first, program, ...args], {
    cwd,
    env: {
      HOME: home,
      TMPDIR: temporary,
      PATH: `${CLIENTS_BIN}:/usr/bin:/bin`,
      SHELL: "/bin/bash",
      TERM: "dumb",
      ...env,
    },
    stdio: ["pipe", "pipe", "pipe", "ipc"],
    timeout: LIMIT_MS,
    killSignal: "SIGKILL",
  });
  child.once("message", (_, socket) => {
    const server = createServer((request, response) => {
      model.answer(request, response).catch((error) => response.destroy(error));
    });
    server.listen(socket as Server, () => child.send("go"));
    child.once("close", () => server.close().closeAllConnections());
  });
  return child as ChildProcessWithoutNullStreams;
}

/** Runs a program to its end. `output` is both of its streams. */
export async function runOffline(
  ...args: Parameters<typeof startOffline>
): Promise<{ status: number | null; output: string }> {
  const child = startOffline(...args);
  child.stdin.end();
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.setEncoding("utf8").on("data", (data) => (output += data));
  const [status] = await once(child, "close");
  return { status, output };
}

/** Plays the calls in a headless client. Throws unless the client ends well and every call got a result. */
export async function runClient(client: Client, options: RunOptions): Promise<ClientRun> {
  const { calls, args = [], resume } = options;
  const model = new MockModel(calls, options.prompt);
  const argv = {
    // The prompt goes first, as an option that takes a list would swallow it.
    claude: ["-p", model.prompt, ...args, ...(resume ? ["--continue"] : [])],
    codex: ["exec", ...CODEX_OPTIONS, ...args, ...(resume ? ["resume", "--last"] : []), model.prompt],
  }[client];
  const env = { ...ENVIRONMENTS[client], ...options.env };
  const { status, output } = await runOffline([join(CLIENTS_BIN, client), ...argv], { ...options, env }, model);
  const { results } = model;
  if (status === null || (!options.mayStop && (status !== 0 || !model.isFinished))) {
    throw new Error(`${client} ended with ${status} after ${results.length} results:\n${output.slice(-4000)}`);
  }
  const textOf = (call: Call): string => {
    const result = results.find((result) => result.call === call);
    if (!result) throw new Error(`This call was not made: ${JSON.stringify(call)}`);
    return result.text;
  };
  return { results, textOf, sent: model.requests.join("\n"), output };
}

export interface CodexHook {
  key: string;
  currentHash: string;
  trustStatus: string;
}

/** The hooks that Codex finds, as its `/hooks` shows them. */
export async function listCodexHooks(place: Place): Promise<CodexHook[]> {
  const argv = [join(CLIENTS_BIN, "codex"), "app-server", ...CODEX_OPTIONS];
  const server = startOffline(argv, { ...place, env: ENVIRONMENTS.codex });
  const closed = once(server, "close");
  const send = (message: object): boolean => server.stdin.write(`${JSON.stringify(message)}\n`);
  let errors = "";
  server.stderr.on("data", (data) => (errors += data));
  let hooks: CodexHook[] | undefined;
  send({ id: 1, method: "initialize", params: { clientInfo: { name: "test", version: "0" } } });
  for await (const line of createInterface(server.stdout)) {
    const { id, result } = JSON.parse(line);
    if (id === 1) {
      send({ method: "initialized" });
      send({ id: 2, method: "hooks/list", params: { cwds: [place.cwd] } });
    } else if (id === 2) {
      hooks = result?.data[0].hooks;
      server.stdin.end();
    }
  }
  await closed;
  if (!hooks) throw new Error(`Codex did not list its hooks:\n${errors}`);
  return hooks;
}

/** Trusts each hook, as a user does in Codex's `/hooks`. */
export async function trustCodexHooks(place: Place): Promise<void> {
  const hooks = await listCodexHooks(place);
  const state = Object.fromEntries(hooks.map(({ key, currentHash }) => [key, { trusted_hash: currentHash }]));
  appendFileSync(join(place.home, ".codex", "config.toml"), `\n${stringify({ hooks: { state } })}\n`);
}
