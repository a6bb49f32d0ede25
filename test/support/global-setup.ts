import { findPiNode, installPiNode } from "./pi-node.js";
import { buildSnapshot } from "./quick-start.js";

/** Runs before any worker starts, so that workers only ever look programs up. */
export default async function setup(): Promise<void> {
  // Most suites do not need Pi. Those that do report the missing Node themselves.
  await installPiNode().catch((error) => process.stderr.write(`Could not install Node 22 for Pi: ${error}\n`));
  const node = findPiNode();
  if (node) buildSnapshot(node);
}
