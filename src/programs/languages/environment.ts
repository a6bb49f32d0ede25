// Some small languages can print environment variables, which may hold credentials.

/** Variables that never do. */
export const isPlainVariable = (name: string): boolean =>
  /^(HOME|PATH|PWD|USER|LOGNAME|SHELL|TERM|LANG|LC_[A-Z]+|TZ|TMPDIR|HOSTNAME|EDITOR|COLUMNS|CI|NODE_ENV)$/.test(name);
