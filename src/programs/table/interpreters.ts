// Programs that run the code that they are given.
import { type Command, each, type Family, type Option } from "../spec.js";

/** What follows the script is the script's own, and may be anything. */
export const INTERPRETER: Command = { optionsFirst: true, first: "peek", runsInput: true, approval: "exact" };

/** With code from an option, no operand is the script. */
export const INLINE_CODE: Option = { value: "text", changes: { first: null } };

export const INTERPRETERS: Family = {
  ...each<Command>(["perl", "ruby"], {
    ...INTERPRETER,
    options: {
      ...each(["-e", "-E"], INLINE_CODE),
      ...each<Option>(["-i", "-I", "-M", "-m", "-F", "-r"], { value: "guess", attached: true }),
    },
  }),
  php: { ...INTERPRETER, values: ["-d"], options: { "-r": INLINE_CODE } },
  ...each<Command>(["lua", "luajit", "Rscript", "java", "osascript", "julia", "tclsh"], { approval: "exact" }),
};
