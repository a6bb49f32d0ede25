/** Any text as one word of a POSIX shell. */
export const quoteForShell = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;

/** The same, for a command that people will read. */
export const quoteIfNeeded = (word: string): string => (/^[\w./=:,+@%-]+$/.test(word) ? word : quoteForShell(word));
