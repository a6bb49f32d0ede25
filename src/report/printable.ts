// Text from a call or a config, made safe to print.

/** Makes control characters, escape sequences and invisible marks show rather than act. Line breaks stay. */
export function visible(text: string): string {
  return text.replace(/[^\P{C}\n]|[\u2028\u2029\u115f\u1160\u3164\uffa0]/gu, (char) => {
    const code = char.codePointAt(0) ?? 0;
    return (
      { "\t": "\\t", "\r": "\\r" }[char] ??
      (code < 0x100 ? `\\x${code.toString(16).padStart(2, "0")}` : `\\u{${code.toString(16)}}`)
    );
  });
}

/** Visible, on one line, and at most `width` characters. */
export function oneLine(text: string, width = 200): string {
  const line = visible(text.slice(0, width + 1)).replaceAll("\n", "\\n");
  return line.length > width ? `${line.slice(0, width - 1).replace(/[\ud800-\udbff]$/, "")}…` : line;
}

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;
