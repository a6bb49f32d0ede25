// `mask`: standard input to standard output, without its secrets.
import { isUtf8 } from "node:buffer";
import { pipeline } from "node:stream/promises";
import { openKnownSecrets } from "../node/secrets.js";
import { createMasker, readyLength } from "../secrets/mask.js";
import { EXIT, note, noteDiagnostics } from "./output.js";
import { openPolicy, type PolicyFlags } from "./policy-options.js";

/** A command that runs for long, such as a server, may be given a new key meanwhile. */
const SEARCH_EVERY_MS = 1000;

export async function maskCommand(flags: PolicyFlags): Promise<number> {
  const policy = openPolicy(flags);
  noteDiagnostics(policy.diagnostics);
  if (!policy.composition.settings.secrets.mask) {
    note('pi-permit: nothing is masked, because "secrets.mask" is false.');
    await pipeline(process.stdin, process.stdout);
    return EXIT.ok;
  }
  const secrets = openKnownSecrets(process.env);
  const maskPart = createMasker().forOutput(policy, secrets.all);
  let searched = Number.NEGATIVE_INFINITY;

  /** The stream is held as one character for each byte, so that bytes which are no UTF-8 come out as they went in. */
  function mask(held: string): Buffer {
    const search = performance.now() - searched > SEARCH_EVERY_MS;
    secrets.refresh(policy, search);
    if (search) searched = performance.now();
    const bytes = Buffer.from(held, "latin1");
    return isUtf8(bytes) ? Buffer.from(maskPart(bytes.toString())) : Buffer.from(maskPart(held), "latin1");
  }

  async function* masked(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    let pending = "";
    for await (const chunk of chunks) {
      pending += chunk.toString("latin1");
      const ready = readyLength(pending);
      if (ready > 0) yield mask(pending.slice(0, ready));
      pending = pending.slice(ready);
    }
    yield mask(pending);
  }

  await pipeline(process.stdin, masked, process.stdout);
  return EXIT.ok;
}
