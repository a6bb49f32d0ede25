import { openInBrowser } from "../node/playground-browser.js";
import { writePlayground } from "../node/playground-page.js";
import { EXIT, print } from "./output.js";
import { openPolicy, type PolicyFlags } from "./policy-options.js";

export async function playgroundCommand(flags: PolicyFlags & { out?: string }): Promise<number> {
  const path = writePlayground(openPolicy(flags), flags.out);
  print(flags.out === undefined ? await openInBrowser(path) : `Wrote ${path}`);
  return EXIT.ok;
}
