/** The sandbox cannot run here. The message gives the cause, and then the cure if there is one. */
export class Unavailable extends Error {}

const CURES: [symptom: RegExp, cure: string][] = [
  [
    /Failed to make \/ slave/,
    "AppArmor forbids mounts, as Docker's default profile does. Start the container with --security-opt apparmor=unconfined.",
  ],
  [
    /uid map|RTM_NEW(ADDR|LINK)|setns|reassociate/,
    'AppArmor restricts user namespaces, as on Ubuntu 24.04. Give bwrap and nsenter each a profile in /etc/apparmor.d, such as "abi <abi/4.0>, profile bwrap /usr/bin/bwrap flags=(unconfined) { userns, }", and reload AppArmor. Or set the sysctl kernel.apparmor_restrict_unprivileged_userns to 0; for a container, on its host.',
  ],
  [
    /new namespace|nesting depth|max_\*_namespaces/,
    "User namespaces are switched off. Set the sysctl user.max_user_namespaces above 0, and on Debian kernel.unprivileged_userns_clone to 1. In a container, its seccomp profile has to allow them: for Docker, pass --security-opt seccomp=unconfined and --security-opt apparmor=unconfined. WSL 1 has none: use WSL 2.",
  ],
  [/mount(ing)? proc/i, "The container hides parts of /proc. Start it with --security-opt systempaths=unconfined."],
  [/Unknown option|setuid/, "Install bubblewrap 0.5 or later, without the setuid bit."],
];

/** From what a program of the sandbox printed when it failed. */
export function refusal(output: string): Unavailable {
  const cause = output.trim().split("\n").at(-1) || "it ended without a word";
  const cure = CURES.find(([symptom]) => symptom.test(output))?.[1];
  return new Unavailable(
    `${process.platform === "darwin" ? "sandbox-exec" : "bubblewrap"} could not start (${cause}).${cure ? ` ${cure}` : ""}`,
  );
}
