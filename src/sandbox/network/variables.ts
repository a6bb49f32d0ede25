// The variables that send a command's requests to the proxy.
import { userInfo } from "node:os";
import type { Variables } from "./upstream.js";

/** The home directory and `TMPDIR`, as a command sees them. */
type Folders = { home: string; scratch: string };

/** The JVM splits at white space. It knows both quotes, and no escapes. */
const forJava = (value: string): string =>
  value.replace(/[\s']+|"+/g, (run) => (run[0] === '"' ? `'${run}'` : `"${run}"`));

const properties = (values: Record<string, string | number>): string[] =>
  Object.entries(values).map(([name, value]) => `-D${name}=${forJava(String(value))}`);

function homeInPasswordFile(): string | undefined {
  try {
    return userInfo().homedir;
  } catch {
    // A container's user may have no entry.
    return undefined;
  }
}

/**
 * The JVM reads none of `HTTPS_PROXY`, `HOME` and `TMPDIR`. It prints its own variable at each start and cannot be told
 * not to, so that holds no more than it must. A file of options would be shorter, but keeps Java 8 from starting.
 */
function javaVariables(port: number, { home, scratch }: Folders, env: Variables): Record<string, string> {
  const folders = { ...(home !== homeInPasswordFile() && { "user.home": home }), "java.io.tmpdir": scratch };
  const proxy = {
    ...{
      "http.proxyHost": "127.0.0.1",
      "http.proxyPort": port,
      "https.proxyHost": "127.0.0.1",
      "https.proxyPort": port,
    },
    "http.nonProxyHosts": "localhost|127.0.0.1",
  };
  // From 3.9 on, Maven has to be told to heed those. Maven 4 has renamed the switch.
  const maven = {
    "aether.connector.http.useSystemProperties": "true",
    "aether.transport.apache.useSystemProperties": "true",
  };
  const line = (...words: (string | undefined)[]): string => words.filter(Boolean).join(" ");
  return {
    // The last one counts. So the user's own folders stand, but not their proxy, which cannot be reached from inside.
    JAVA_TOOL_OPTIONS: line(...properties(folders), env.JAVA_TOOL_OPTIONS, ...properties(proxy)),
    MAVEN_OPTS: line(env.MAVEN_OPTS, ...properties(maven)),
  };
}

/** `env` is the user's own. */
export function variablesFor(port: number, folders: Folders, env: Variables): Record<string, string> {
  const [url, own] = [`http://127.0.0.1:${port}`, "localhost,127.0.0.1,::1,0.0.0.0"];
  // npm prefers its own settings, which a user's .npmrc may have too.
  const proxies = ["http_proxy", "https_proxy", "all_proxy", "npm_config_proxy", "npm_config_https_proxy"];
  const inBothCases = (names: string[], value: string): string[][] =>
    names.flatMap((name) => [name, name.toUpperCase()]).map((name) => [name, value]);
  const pairs = [...inBothCases(proxies, url), ...inBothCases(["no_proxy", "npm_config_noproxy"], own)];
  // With NODE_USE_ENV_PROXY, Node 22 warns at every start, which fails any test that expects no error output. The option
  // that silences one warning alone would keep an older Node from starting.
  const quiet = process.versions.node.startsWith("22.") && { NODE_NO_WARNINGS: "1" };
  return { ...Object.fromEntries(pairs), NODE_USE_ENV_PROXY: "1", ...quiet, ...javaVariables(port, folders, env) };
}
