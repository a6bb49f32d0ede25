// A filter on system calls, in classic BPF. It closes the ways out that mounts and namespaces leave open: a virtual
// machine's socket to its host, the kernel's keyring, and typing into the terminal.
import { Unavailable } from "../unavailable.js";

type Calls = { audit: number; socket: number; ioctl: number; keys: number[] };

const ARCHITECTURES: Partial<Record<NodeJS.Architecture, Calls>> = {
  x64: { audit: 0xc000003e, socket: 41, ioctl: 16, keys: [248, 249, 250] },
  arm64: { audit: 0xc00000b7, socket: 198, ioctl: 29, keys: [217, 218, 219] },
};

/** io_uring opens sockets without the `socket` call. */
const IO_URING_SETUP = 425;
/** Numbers from here on are the same calls again, for 32-bit pointers. */
const X32 = 0x40000000;
const FAMILIES = { unix: 1, inet: 2, inet6: 10, netlink: 16 };
/** Both type into the terminal. */
const TYPING = { TIOCSTI: 0x5412, TIOCLINUX: 0x541c };

type Instruction = [code: number, ifTrue: number, ifFalse: number, value: number];

const FIELDS = { call: 0, architecture: 4, first: 16, second: 24 };
const load = (field: keyof typeof FIELDS): Instruction => [0x20, 0, 0, FIELDS[field]];
const ALLOW: Instruction = [0x06, 0, 0, 0x7fff0000];
const FAIL_WITH_EPERM: Instruction = [0x06, 0, 0, 0x00050001];
const FAIL_WITH_ENOSYS: Instruction = [0x06, 0, 0, 0x00050026];

const when = (value: number, ...body: Instruction[]): Instruction[] => [[0x15, 0, body.length, value], ...body];
const unless = (value: number, then: Instruction): Instruction[] => [[0x15, 1, 0, value], then];
const from = (value: number, then: Instruction): Instruction[] => [[0x35, 0, 1, value], then];
const whenAny = (values: readonly number[], then: Instruction): Instruction[] =>
  values.flatMap((value) => when(value, then));

export function systemCallFilter(): Buffer {
  const calls = ARCHITECTURES[process.arch];
  if (!calls) throw new Unavailable(`It runs on x64 and arm64, and this machine is ${process.arch}.`);
  const program = [
    load("architecture"),
    ...unless(calls.audit, FAIL_WITH_ENOSYS),
    load("call"),
    ...from(X32, FAIL_WITH_ENOSYS),
    ...whenAny([IO_URING_SETUP, ...calls.keys], FAIL_WITH_ENOSYS),
    ...when(calls.socket, load("first"), ...whenAny(Object.values(FAMILIES), ALLOW), FAIL_WITH_EPERM),
    ...when(calls.ioctl, load("second"), ...whenAny(Object.values(TYPING), FAIL_WITH_EPERM), ALLOW),
    ALLOW,
  ];
  const words = program.flatMap(([code, ifTrue, ifFalse, value]) => [code | (ifTrue << 16) | (ifFalse << 24), value]);
  return Buffer.from(Uint32Array.from(words).buffer);
}
