// Programs that show, compare and edit text.
import { awkProgram } from "../languages/awk.js";
import { sedScript } from "../languages/sed.js";
import { type Command, each, type Family, type Option } from "../spec.js";

const READER: Command = { operands: ["read"] };
/** With a script from an option, the first operand is a file like the rest. */
const NO_SCRIPT: Option = { changes: { first: null } };

export const TEXT: Family = {
  ...each(["cmp", "more", "strings", "hexdump"], READER),
  less: { ...READER, options: { "-o -O --log-file": { value: "write" } } },
  file: { ...READER, options: each(["-f --files-from", "-m"], { value: "read" }) },
  column: { ...READER, values: ["-c", "-s --separator", "-o --output-separator", "-N"] },
  diff: {
    ...READER,
    style: "gnu",
    values: ["-x --exclude", "-I", "-U", "-C", "-L --label"],
    options: each(["-X --exclude-from", "--from-file", "--to-file"], { value: "read" }),
  },
  xxd: {
    operands: ["read", "write"],
    values: ["-c -cols", "-g", "-l -len", "-n -name", "-o", "-s -seek"],
    options: each(["-p", "-u", "-r", "-i", "-b"], { value: "text", attached: true }),
  },
  sed: {
    ...READER,
    style: "gnu",
    first: sedScript,
    approval: "exact",
    values: ["-l"],
    options: {
      "-e --expression": { ...NO_SCRIPT, value: sedScript },
      "-f --file": { ...NO_SCRIPT, value: "read" },
      // BSD's sed takes the suffix from the next word, which is usually empty.
      "-i -I --in-place": { value: "text", takesNext: /^$/, changes: { operands: ["both"] } },
    },
  },
  sd: { first: "text", operands: ["text", "both"], values: ["-f --flags", "-n"] },
  "awk gawk nawk mawk": {
    ...READER,
    style: "gnu",
    first: awkProgram,
    approval: "exact",
    values: ["-F --field-separator", "-v --assign"],
    options: {
      "-e --source": { ...NO_SCRIPT, value: awkProgram },
      ...each<Option>(["-f --file", "-E --exec"], { ...NO_SCRIPT, value: "read" }),
      "-i --include": { value: "text", changes: { operands: ["both"] } },
    },
  },
  jq: {
    ...READER,
    first: "text",
    values: ["--indent"],
    options: {
      "-L": { value: "read" },
      ...each<Option>(["--arg", "--argjson"], { value: "text", pair: true }),
      ...each<Option>(["--slurpfile", "--rawfile"], { value: "read", pair: true }),
      "-f --from-file": { changes: { first: "read" } },
      ...each<Option>(["--args", "--jsonargs"], { changes: { operands: ["peek"] } }),
    },
  },
};
