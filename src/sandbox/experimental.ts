/** What is known of the sandbox on a Mac. Whatever offers it or turns it on there says this. */
export const ON_MACOS =
  "On macOS this is experimental: we have run it only on Linux, and it counts only if the self-test passes on this machine.";

export const caveatsOn = (platform: string): string[] => (platform === "darwin" ? [ON_MACOS] : []);
