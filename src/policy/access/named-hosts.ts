// Which of a shell call's hosts belong to which of its commands.
import type { ShellCommand, Span } from "../../shell/types.js";
import type { Access } from "./accesses.js";
import type { Host } from "./hosts.js";

const holds = (outer: Span, inner: Span): boolean => outer.start <= inner.start && inner.end <= outer.end;

/** Every host in the command's text, with those of the commands that it starts or substitutes. */
export const hostsWithin = (command: ShellCommand, accesses: readonly Access[]): Host[] =>
  accesses.flatMap((access) =>
    access.kind === "host" && access.span && holds(command.span, access.span) ? [access.host] : [],
  );

export const starts = (outer: ShellCommand, { parent }: ShellCommand): boolean =>
  parent !== undefined && (parent === outer || starts(outer, parent));

/** In `make $(curl a)` only curl names a host. Commands whose places in the text cannot be told apart name none. */
export function surelyNamesHost(command: ShellCommand, accesses: readonly Access[]): boolean {
  const others = accesses.flatMap((access) =>
    access.kind === "command" &&
    access.command !== command &&
    holds(command.span, access.command.span) &&
    !starts(access.command, command)
      ? [access.command.span]
      : [],
  );
  const isOwn = (span: Span): boolean => holds(command.span, span) && !others.some((other) => holds(other, span));
  return accesses.some((access) => access.kind === "host" && access.span !== undefined && isOwn(access.span));
}
