// What a subcommand's name means in any program, so that no row has to say it.

/**
 * Whether what it writes are a program's settings, as in `git config`, `go env` and `helm repo`. The line does not name
 * that file, which may be the user's own.
 */
export const isAboutSettings = (subcommands: readonly string[]): boolean =>
  subcommands.some((name) => /^(config|configure|alias|env|remote|repo|lfs|submodule)$/.test(name));

/** Whether it fetches a URL among its operands. A package manager's effect is `run`, which does not tell. */
export const installs = (subcommands: readonly string[]): boolean =>
  subcommands.some((name) => /^(install|add|download)$/.test(name));
