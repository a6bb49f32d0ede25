// One process owns the namespaces that a session's commands share, so a server that one call starts answers the next.
//
// It is a shell that waits on a pipe. However our process ends, the pipe closes, and the shell ends every command and
// tidies up. As process 1 of its namespace it also reaps orphans, and no command can signal it.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync } from "node:fs";
import type { Socket } from "node:net";
import { json, text } from "node:stream/consumers";
import { ASIDE } from "../set-aside.js";
import { refusal } from "../unavailable.js";
import type { Programs } from "./programs.js";

/**
 * Its input is pairs of an order and an argument. Another session may use the same pointer, so each holds a shared lock on
 * it, and the last to leave removes it. What has taken a reserved name is set aside. The arguments are folders to remove.
 */
const SCRIPT = `trap '' HUP INT QUIT TERM PIPE
echo ready
declare -A held reserved
while IFS= read -r -d '' order && IFS= read -r -d '' path; do
  case $order in
    hold) exec {fd}<"$path" && flock -s "$fd" && held[$fd]=$path ;;
    reserve) reserved[$path]=1 ;;
    free) unset 'reserved[$path]' ;;
    *) kill -s "$order" -- $path ;;
  esac
done 2>/dev/null
exec >/dev/null 2>&1
kill -KILL -1
for path in "\${!reserved[@]}"; do mv -T -- "$path" "$path$ASIDE-$RANDOM"; done
for fd in "\${!held[@]}"; do
  path=\${held[$fd]}
  [[ $path -ef /proc/self/fd/$fd ]] && flock -xn "$fd" && rm "$path"
done
rm -rf -- "$@"`;

const NAMESPACES = { user: "user", net: "net", pid: "pid", ipc: "ipc", mount: "mnt" };
type Namespace = keyof typeof NAMESPACES;

export type Holder = {
  pid: number;
  isAlive(): boolean;
  /** The words that start a program in these namespaces, as their root. By default, in all of them. */
  enter(only?: readonly Namespace[]): string[];
  /** The inode tells the file from an earlier one of the same name. */
  removeAtEnd(path: string, inode: number): void;
  /** While a name is reserved, what is there at the end is set aside, even if our own process is killed. */
  reserve(path: string, isReserved: boolean): void;
  /** `pids` are as the sandbox numbers them. Without any, it goes to every command. */
  signal(name: "STOP" | "CONT" | "KILL", pids?: readonly string[]): void;
  /** Resolves once every command has ended. */
  close(): Promise<void>;
};

export async function startHolder(
  { bwrap, nsenter, bash, path }: Programs,
  folders: readonly string[],
): Promise<Holder> {
  const options = "--unshare-user --unshare-net --unshare-pid --unshare-ipc --uid 0 --gid 0 --as-pid-1 --info-fd 3";
  const mounts = "--dev-bind / / --proc /proc --chdir /";
  const shell = [bash, "--norc", "-c", 'eval "$SCRIPT"', "pi-permit-sandbox", ...folders];
  // It has a session of its own, so that Ctrl+C in the terminal does not reach it.
  const child = spawn(bwrap, [...`${options} ${mounts}`.split(" "), ...shell], {
    stdio: ["pipe", "pipe", "pipe", "pipe"],
    env: { PATH: path, SCRIPT, ASIDE },
    detached: true,
  });
  const [input, output, errors, info] = child.stdio as unknown as [Socket, Socket, Socket, Socket];
  const ended = once(child, "exit");
  const complaint = text(errors);
  const about = json(info).catch(() => undefined);
  input.on("error", () => {});
  const isReady = await Promise.race([once(output, "data").then(() => true), ended.then(() => false)]);
  if (!isReady) throw refusal(await complaint);
  const { "child-pid": pid } = (await about) as { "child-pid": number };

  // A process id may be used again, but an open namespace stays the same one. Nothing can start in one that has ended.
  const names = Object.keys(NAMESPACES) as Namespace[];
  const files = new Map(names.map((name) => [name, openSync(`/proc/${pid}/ns/${NAMESPACES[name]}`, "r")]));
  const held = new Map<string, number>();
  const order = (name: string, argument: string): void => void input.write(`${name}\0${argument}\0`);
  let isAlive = true;
  const closed = ended.then(() => {
    isAlive = false;
    input.destroy();
    for (const file of files.values()) closeSync(file);
  });
  for (const handle of [child, input, output, errors]) handle.unref();

  return {
    pid,
    isAlive: () => isAlive,
    enter: (only = names) => [
      nsenter,
      "--preserve-credentials",
      ...only.map((name) => `--${name}=/proc/${process.pid}/fd/${files.get(name)}`),
    ],
    removeAtEnd(path, inode) {
      if (held.get(path) !== inode) order("hold", path);
      held.set(path, inode);
    },
    reserve: (path, isReserved) => order(isReserved ? "reserve" : "free", path),
    signal: (name, pids = ["-1"]) => order(name, pids.join(" ")),
    close() {
      isAlive = false;
      child.ref();
      input.end();
      return closed;
    },
  };
}
