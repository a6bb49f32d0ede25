// Follows `find`'s expression, to tell which entries it may print or act on, and which directories it prunes.
import type { Entry, Selection } from "../../basics/selection.js";
import type { OptionInOrder, Walk, WalkLine } from "../spec.js";
import { depthIn, globTest } from "./globs.js";

/** Undefined where it depends on something that we do not look at, such as a file's size. */
type Truth = boolean | undefined;

/** What evaluating the expression on one entry did. Only a prune that is certain counts, and any action that is possible. */
type Trace = { mayAct: boolean; prunes: boolean };

/** `isCertain` says that this part is certainly evaluated, not only possibly. */
type Expression = (entry: Entry, trace: Trace, isCertain: boolean) => Truth;

const ACTIONS = [
  "-print",
  "-print0",
  "-printf",
  "-ls",
  "-fls",
  "-fprint",
  "-fprint0",
  "-fprintf",
  "-delete",
  "-exec",
  "-execdir",
  "-ok",
  "-okdir",
];
const ALWAYS_TRUE = ["-true", "-maxdepth", "-mindepth", "-depth", "-xdev", "-follow", "-L", "-H", "-P"];
const KINDS: Readonly<Record<Entry["kind"], RegExp>> = { file: /[fbcps]/, directory: /d/, link: /l/ };

function primary({ is, value = "" }: OptionInOrder): Expression {
  if (is("-name", "-iname", "-path", "-ipath")) {
    const test = globTest(value, { ignoresCase: is("-iname", "-ipath") });
    return ({ name, shown }) => test?.(is("-name", "-iname") ? name : shown);
  }
  // A pipe or a device passes for a file with us, so only `f` is certain.
  if (is("-type") && /^[a-z,]+$/.test(value))
    return ({ kind }) => KINDS[kind].test(value) && (kind !== "file" || value.includes("f") || undefined);
  return (_, trace, isCertain) => {
    trace.mayAct ||= is(...ACTIONS);
    trace.prunes ||= isCertain && is("-prune");
    // BSD's `-depth 2` is a test.
    if (is("-depth") && value !== "") return undefined;
    return is("-prune", "-print", "-print0", ...ALWAYS_TRUE) ? true : is("-false") ? false : undefined;
  };
}

/** `stop` is the value at which the operator does not go on: false for "and", and true for "or". */
const chain =
  (left: Expression, right: Expression, stop: boolean): Expression =>
  (entry, trace, isCertain) => {
    const first = left(entry, trace, isCertain);
    if (first === stop) return stop;
    const second = right(entry, trace, isCertain && first !== undefined);
    return first === undefined && second !== stop ? undefined : second;
  };

/** Undefined if the expression is not well formed, or has the `,` operator. */
function parse(tokens: readonly OptionInOrder[]): Expression | undefined {
  let at = 0;
  let isBad = tokens.length > 200 || tokens.some(({ is }) => is(","));
  const take = (...names: string[]): boolean => Boolean(tokens[at]?.is(...names) && ++at);

  function factor(): Expression {
    if (take("!", "-not")) {
      const inner = factor();
      return (entry, trace, isCertain) => {
        const truth = inner(entry, trace, isCertain);
        return truth === undefined ? undefined : !truth;
      };
    }
    if (take("(")) {
      const inner = either();
      isBad ||= !take(")");
      return inner;
    }
    const token = tokens[at++];
    isBad ||= !token || token.is(")", "-o", "-or");
    return token ? primary(token) : () => undefined;
  }
  function both(): Expression {
    let left = factor();
    while (at < tokens.length && !tokens[at]?.is(")", "-o", "-or")) {
      take("-a", "-and");
      left = chain(left, factor(), false);
    }
    return left;
  }
  function either(): Expression {
    let left = both();
    while (take("-o", "-or")) left = chain(left, both(), true);
    return left;
  }
  const expression = isBad ? undefined : tokens.length > 0 ? either() : () => true;
  return isBad || at < tokens.length ? undefined : expression;
}

function selectionOf({ sequence, has, values }: WalkLine): Selection {
  const follows = has("-L", "-follow") ? "all" : undefined;
  const expression = parse(sequence);
  if (!expression) return { follows };
  const minDepth = depthIn(values("-mindepth")) ?? 0;
  function traceOf(entry: Entry): Trace {
    const trace = { mayAct: false, prunes: false };
    const truth = entry.depth < minDepth ? false : expression?.(entry, trace, true);
    // With no action in the expression, what it is true of is printed.
    return { ...trace, mayAct: has(...ACTIONS) ? trace.mayAct : truth !== false };
  }
  // With these a directory's entries come before the directory, when it is too late to prune.
  const canPrune = !has("-depth", "-d", "-delete");
  return {
    follows,
    maxDepth: depthIn(values("-maxdepth")),
    enters: (entry) => !(canPrune && traceOf(entry).prunes),
    takes: (entry) => traceOf(entry).mayAct,
  };
}

function exclusionOf({ has, values, files, sequence }: WalkLine): Walk["exclude"] {
  const hasChoices = has("-o", "-or");
  // Before an `-o`, a further test would bind to the first choice alone. Where only an action prints, it can be a choice.
  const isChoice = hasChoices && has(...ACTIONS);
  if (hasChoices && !isChoice && !sequence[0]?.is("(")) return undefined;
  // These must come before the expression.
  if (files.length === 0 && has("-H", "-L", "-P", "-D", "-f", "-O0", "-O1", "-O2", "-O3")) return undefined;
  function words(globs: readonly string[]): string[] {
    // Without the very file that it looks for, it would find nothing.
    if (!hasChoices && values("-name").some((name) => !name.includes("*") && globs.includes(name))) return [];
    return globs.flatMap((glob) => (isChoice ? ["-name", glob, "-o"] : ["!", "-name", glob]));
  }
  return { where: "after-operands", words };
}

export function findWalk(line: WalkLine): Walk {
  const { has, values, files, isUnsure } = line;
  const roots = [...files, ...values("-f")];
  const printsMore = has("-printf", "-ls", "-exec", "-execdir", "-ok", "-okdir");
  return {
    does: has("-delete") ? "change" : "list",
    printsPaths: !printsMore && !has("-files0-from"),
    roots: roots.length > 0 ? roots : ["."],
    selection: { ...(isUnsure ? {} : selectionOf(line)), printsMore },
    exclude: exclusionOf(line),
  };
}
