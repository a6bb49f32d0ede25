const quoted = (text: string) => `'${text.replaceAll("'", "'\\''")}'`;

/** A `setup` for `onDisk` that writes these files, with their folders. */
export const writing = (files: Record<string, string>) =>
  Object.entries(files)
    .map(([name, text]) => `mkdir -p "$(dirname ${quoted(name)})" && printf %s ${quoted(text)} > ${quoted(name)}`)
    .join(" && ");
