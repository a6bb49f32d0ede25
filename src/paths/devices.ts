// Names under /dev that are no file of their own.

/** They hold nothing, and keep nothing that is written to them. */
const EMPTY_DEVICES = ["/dev/null", "/dev/zero", "/dev/random", "/dev/urandom"];

export const STREAMS = ["/dev/stdin", "/dev/stdout", "/dev/stderr"];

export const SAFE_DEVICES: readonly string[] = [...EMPTY_DEVICES, ...STREAMS];

/** 1 for `/dev/stdout` and `/dev/fd/1`. Undefined for a path that names no descriptor. */
export function descriptorOf(path: string): number | undefined {
  const number = /^\/dev\/fd\/(\d+)$/.exec(path)?.[1] ?? STREAMS.indexOf(path);
  return number === -1 ? undefined : Number(number);
}

/** In a command, `/dev/fd/3` is what the command itself opened. To a file tool it would be a file that the agent has open. */
export const isShellDevice = (path: string): boolean =>
  path.startsWith("/dev/") && (EMPTY_DEVICES.includes(path) || descriptorOf(path) !== undefined);
