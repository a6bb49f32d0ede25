import { drivePi } from "./drive-pi.js";
import { ROOT, workspace } from "./workspace.js";

export const bash = (command: string, more = {}) => ({ tool: "bash", input: { command }, ...more });

export const outcomes = ({ calls }: { calls: { outcome: string }[] }) => calls.map(({ outcome }) => outcome);

/** A scratch project with a global config, and a way to run real Pi in it with this checkout loaded. */
export function gated(config: object) {
  const space = workspace();
  space.write(space.globalConfig, config);
  const run = (options: Partial<Parameters<typeof drivePi>[0]>) =>
    drivePi({ ...space, ...options, extensions: [ROOT, ...(options.extensions ?? [])] });
  return { space, run };
}
