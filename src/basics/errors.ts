// Anything can be thrown, so these take a caught value as it comes.

/** The system's code for a failure, such as `ENOENT`; empty if there is none. */
export const codeOf = (error: unknown): string => (error as { code?: string } | undefined)?.code ?? "";

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
