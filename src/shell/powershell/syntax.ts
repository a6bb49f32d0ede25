// The syntax tree of a PowerShell script. Chains of operators and members are flat, so only brackets make it deep.

export type Place = { pos: number; end: number };

/** `parameter` is the `-Name:` that a value is attached to. */
export type Argument = Place & { value: Node; parameter?: string };

/** `.name`, `::name`, either with arguments, or `[index]`. */
export type Step = { end: number; key: Node; kind: "member" | "static" | "index"; args?: Node[] };

/** `target` is a variable, perhaps under casts. */
export type Parameter = { target: Node; fallback: Node | undefined };

export type Clause = { test: Node | undefined; body: Node };

type Shapes = {
  /** One that `isBare` has no quotes around it. */
  text: { value: string; isBare?: boolean };
  number: { value: string };
  template: { parts: Node[] };
  /** `name` is as written, with its scope or drive. */
  variable: { name: string; isSplat?: boolean };
  list: { items: Node[] };
  table: { entries: { key: Node; value: Node }[] };
  /** A script block as a value. */
  block: { parameters: Parameter[]; body: Node };
  /** `( )`, `$( )` or `@( )`. */
  capture: { body: Node; isArray: boolean };
  /** An attribute has `args`. */
  type: { name: string; args?: Node[] };
  cast: { to: NodeOf<"type">; operand: Node };
  unary: { operator: string; operand: Node };
  /** In the order of writing, whatever their precedence. */
  operation: { first: Node; rest: { operator: string; operand: Node }[] };
  access: { target: Node; steps: Step[] };
  assignment: { target: Node; operator: string; value: Node };
  command: { operator: string | undefined; name: Argument; args: Argument[] };
  redirected: { body: Node; targets: Node[] };
  pipeline: { stages: Node[] };
  chain: { first: Node; rest: { operator: string; operand: Node }[] };
  statements: { items: Node[] };
  parameters: { parameters: Parameter[] };
  if: { clauses: Clause[] };
  switch: { subject: Node; isFile: boolean; clauses: Clause[] };
  /** `for`, `while` and `do`. */
  loop: { start: Node[]; test: Node[]; round: Node[] };
  foreach: { variable: Node; items: Node; body: Node };
  try: { body: Node; handlers: Node[]; last: Node | undefined };
  function: { name: string; block: NodeOf<"block"> };
  /** `return`, `break`, `continue`, `throw` and `exit`. */
  jump: { value: Node | undefined };
};

export type NodeOf<Type extends keyof Shapes> = Place & { type: Type } & Shapes[Type];

export type Node = { [Type in keyof Shapes]: NodeOf<Type> }[keyof Shapes];

export type Problem = Place & { detail: string };

/** `isTooDeep`: it holds only the statements before the one that passed the limit. */
export type Script = { body: Node; problems: Problem[]; isTooDeep: boolean };
