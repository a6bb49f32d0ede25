// Programs that pack, unpack and copy trees.
import { each, type Family, type Option } from "../spec.js";
import type { Word } from "../word.js";

/** `tar cfz a b` as `tar -c -f a -z b`. */
function unbundle(words: readonly Word[]): readonly Word[] {
  const [program, bundle, ...rest] = words;
  if (!program || !bundle || !/^[a-z]{1,32}$/i.test(bundle.text)) return words;
  const options = [...bundle.text].flatMap((letter) => [
    { ...bundle, text: `-${letter}` },
    ...("bfCFITX".includes(letter) ? rest.splice(0, 1) : []),
  ]);
  return [program, ...options, ...rest];
}

export const ARCHIVES: Family = {
  zcat: { operands: ["read"] },
  tar: {
    style: "gnu",
    prepare: unbundle,
    flags: ["--checkpoint"],
    values: ["--exclude", "--transform", "--strip-components", "-b"],
    options: {
      "-f --file": { value: "both" },
      ...each<Option>(["-T --files-from", "-X --exclude-from"], { value: "read" }),
      "-C --directory": { value: "directory" },
      ...each<Option>(["-I --use-compress-program", "--to-command", "-F --info-script", "--rsh-command"], { value: "script" }),
      "--checkpoint-action": { value: (text) => (text.startsWith("exec=") ? { scripts: [text.slice(5)] } : undefined) },
      ...each<Option>(["-c --create", "-r --append", "-u --update"], { changes: { operands: ["read"], uses: { "-f": "write" } } }),
      "-x --extract --get": { changes: { operands: ["write"], defaults: ["."], uses: { "-f": "read" } } },
      "-O --to-stdout": { changes: { operands: ["read"], defaults: [] } },
      "-t --list": { changes: { operands: ["text"], uses: { "-f": "read" } } },
      "--remove-files": { changes: { operands: ["move"] } },
    },
  },
  rsync: { values: ["--exclude", "--include", "-f --filter"], options: { "-e --rsh": { value: "script" } } },
};
