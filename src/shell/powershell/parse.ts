// PowerShell text to a syntax tree, in one pass. After an error it goes on, so that a denied command is still found.
//
// The maintained grammar, tree-sitter-powershell, is a native addon or WASM that web-tree-sitter starts asynchronously,
// and a decision is synchronous and also runs in a browser. PowerShell's own parser needs .NET.

import { Scanner, TooDeep } from "./scanner.js";
import { parseBareWord, parseString, parseVariable, parseVerbatim, WORD_END } from "./strings.js";
import type { Argument, Clause, Node, NodeOf, Parameter, Place, Script, Step } from "./syntax.js";

const KEYWORD = /[a-z]+(?=[\s({;)}|&]|$)/iy;
const PART = /begin|process|end|clean|dynamicparam/iy;
const NUMBER =
  /(?:0x[\da-f]+|0b[01]+|(?:\d+(?:\.(?!\.)\d*)?|\.\d+)(?:e[+-]?\d+)?)(?:u?[lsy]|[dnu])?(?:[kmgtp]b)?(?=[\s;|&(){},\]+*/%=<>!#-]|\.\.|$)/iy;
const STARTS_EXPRESSION = /[$(@'"[{,]|[!+-](?![a-z\\/])|-(?:not|bnot|join|[ci]?split)\b/iy;
/** PowerShell takes a stray operator or label for a command's name, and ends that name by rules of its own. */
const ODD_NAME = /[\]<>=:-]|[1-6*]>|!0[xb]/iy;
const UNARY = /\+\+|--|-(?:not|bnot|join|[ci]?split)\b|[!+,-]/iy;
const BINARY =
  /-(?:[ci]?(?:eq|ne|[gl][te]|(?:not)?(?:like|match|contains|in)|replace|split)|join|is(?:not)?|as|b?(?:and|x?or)|sh[lr]|f)(?![a-z])|\.\.|(?:\?\?|[+/%]|\*(?!>)|-(?![a-z]))(?!=)/iy;
const ASSIGNS = /(?:[-+*/%]|\?\?)?=/y;
const REDIRECT = /[1-6*]?>(?:&[12]|>)?/y;
const STATEMENT_ONLY = /^(switch|loop|foreach|try|function|jump)$/;
/** A backtick escapes nothing in a parameter's name, so what follows it may end the command. */
const ESCAPE_IN_PARAMETER = /-[\p{L}_?][^\s;|&(){},'":.[]*`[\s;|&(){},]/uy;
const NAME = /[\p{L}\p{Nd}_]+/uy;
const STATEMENT_END = /[\r\n;)}]|$/y;
const COMMAND_END = /[\r\n;|&)}]|$/y;
const MEMBER = /(?:\??\.|::)(?=[\p{L}_$'"(])/uy;

/** Its attributes come before it, as casts. */
const isParamBlock = (node: Node): boolean =>
  node.type === "cast" ? isParamBlock(node.operand) : node.type === "parameters";

class Parser {
  readonly #in: Scanner;
  readonly #subexpression = (): Node => this.#capture();

  constructor(scanner: Scanner) {
    this.#in = scanner;
  }

  #from(pos: number): Place {
    return { pos, end: this.#in.at };
  }

  #missing(what: string): Node {
    this.#in.report(`${what} is missing`);
    return { type: "statements", items: [], ...this.#from(this.#in.at) };
  }

  /** Calls `parseOne` for each thing up to `closer`. */
  #until(closer: string, parseOne: () => void): void {
    const scanner = this.#in;
    for (scanner.skip(true); scanner.char && scanner.char !== closer; scanner.skip(true)) {
      const start = scanner.at;
      if (scanner.take(";")) continue;
      if (!scanner.peek(/[)}|]/y)) parseOne();
      if (scanner.at === start) scanner.report(`"${scanner.text.charAt(scanner.at++)}" is not expected`, start);
    }
    if (closer) scanner.expect(closer);
  }

  /** Only a script or a script block has parts such as `process { }`. After any other statement, that is a command. */
  statements(closer: string, isScript = false, items: Node[] = []): NodeOf<"statements"> {
    const pos = this.#in.at;
    let mayHaveParts = isScript;
    this.#in.skip(true);
    const start = this.#in.at;
    this.#until(closer, () => {
      const isPart = mayHaveParts && this.#takePartName();
      const item = isPart ? this.#body() : this.#statement();
      if (isParamBlock(item) && !(isScript && item.pos === start)) this.#in.report('"param" is not expected', item.pos);
      mayHaveParts &&= isPart || isParamBlock(item);
      items.push(item);
    });
    return { type: "statements", items, ...this.#from(pos) };
  }

  #takePartName(): boolean {
    const scanner = this.#in;
    const start = scanner.at;
    if (scanner.take(PART) && scanner.takeNext(/(?=\{)/y, true) !== undefined) return true;
    scanner.at = start;
    return false;
  }

  #body(opener = "{", closer = "}", isScript = false): NodeOf<"statements"> {
    const pos = this.#in.at;
    if (this.#in.takeNext(opener, true)) return this.#in.nested(() => this.statements(closer, isScript));
    return { type: "statements", items: [this.#missing(`"${opener}"`)], ...this.#from(pos) };
  }

  #block(given: Parameter[] = []): NodeOf<"block"> {
    const pos = this.#in.at;
    const body = this.#body("{", "}", true);
    const [first] = body.items;
    if (first?.type !== "parameters") return { type: "block", parameters: given, body, ...this.#from(pos) };
    body.items.shift();
    return { type: "block", parameters: [...given, ...first.parameters], body, ...this.#from(pos) };
  }

  #capture(): Node {
    const pos = this.#in.at;
    const prefix = this.#in.take(/[$@]/y);
    const body = this.#body("(", ")");
    // Plain brackets hold only a pipeline, so PowerShell takes a keyword there for a command's name.
    if (!prefix && body.items.some(({ type }) => STATEMENT_ONLY.test(type))) this.#in.report('"$(" is missing', pos);
    return { type: "capture", body, isArray: prefix === "@", ...this.#from(pos) };
  }

  #condition(): Node {
    this.#in.skip(true);
    return this.#capture();
  }

  #takeKeyword(pattern: RegExp): boolean {
    return this.#in.takeNext(pattern, true) !== undefined;
  }

  #statement(): Node {
    const scanner = this.#in;
    if (scanner.take(/:\w+\s+(?=(?:for|foreach|while|do|switch)[\s({])/iy)) scanner.skip(true);
    const pos = scanner.at;
    const keyword = scanner.take(KEYWORD)?.toLowerCase();
    const compound = keyword === undefined ? undefined : this.#afterKeyword(keyword, pos);
    if (compound) return compound;
    scanner.at = pos;
    const node = this.#chain();
    // Text that follows is taken for another statement.
    const isEnded = node.type === "assignment" || isParamBlock(node) || scanner.takeNext("&");
    scanner.skip();
    if (!isEnded && scanner.peek(STATEMENT_END) === undefined) scanner.report(`"${scanner.char}" is not expected`);
    return node;
  }

  #afterKeyword(keyword: string, pos: number): Node | undefined {
    const scanner = this.#in;
    switch (keyword) {
      case "if": {
        const clauses: Clause[] = [];
        do clauses.push({ test: this.#condition(), body: this.#body() });
        while (this.#takeKeyword(/elseif(?=[\s(])/iy));
        if (this.#takeKeyword(/else(?=[\s{])/iy)) clauses.push({ test: undefined, body: this.#body() });
        return { type: "if", clauses, ...this.#from(pos) };
      }
      case "while":
        return { type: "loop", start: [], test: [this.#condition()], round: [this.#body()], ...this.#from(pos) };
      case "do": {
        const body = this.#body();
        const test = this.#takeKeyword(/while|until/iy) ? this.#condition() : this.#missing('"while"');
        return { type: "loop", start: [], test: [], round: [body, test], ...this.#from(pos) };
      }
      case "for":
        return this.#for(pos);
      case "foreach":
        return this.#foreach(pos);
      case "switch":
        return this.#switch(pos);
      case "try": {
        const body = this.#body();
        const handlers: Node[] = [];
        while (this.#takeKeyword(/catch(?=[\s{[])/iy)) handlers.push(this.#handler());
        const last = this.#takeKeyword(/finally(?=[\s{])/iy) ? this.#body() : undefined;
        return { type: "try", body, handlers, last, ...this.#from(pos) };
      }
      case "trap":
        return { type: "block", parameters: [], body: this.#handler(), ...this.#from(pos) };
      case "function":
      case "filter": {
        const name = scanner.takeNext(/[^\s;|&(){},'"`$]+/y, true);
        if (name === undefined) return this.#missing("a name");
        const block = this.#block(scanner.takeNext("(", true) ? this.#parameters() : []);
        return { type: "function", name, block, ...this.#from(pos) };
      }
      case "param":
        if (!scanner.takeNext("(", true)) return undefined;
        return { type: "parameters", parameters: this.#parameters(), ...this.#from(pos) };
      case "return":
      case "throw":
      case "exit":
      case "break":
      case "continue": {
        const takesLabel = keyword === "break" || keyword === "continue";
        const parseValue = (): Node => (takesLabel ? this.#unary(false) : this.#chain());
        const isNamed = takesLabel && scanner.takeNext(/[a-z_]\w*/iy);
        scanner.skip();
        // An `&` here is the call operator.
        const value = isNamed || scanner.peek(STATEMENT_END) !== undefined ? undefined : scanner.nested(parseValue);
        return { type: "jump", value, ...this.#from(pos) };
      }
      case "class":
      case "enum":
      case "using":
      case "data":
      case "workflow":
      case "configuration":
        scanner.report(`"${keyword}" is beyond the PowerShell that is understood`, pos);
    }
    return undefined;
  }

  /** The body of a `catch` or a `trap`, after the types that it is for. */
  #handler(): Node {
    while (this.#in.takeNext(/,|\[[\w.+ ]+\]/y, true));
    return this.#body();
  }

  #for(pos: number): Node {
    const scanner = this.#in;
    scanner.expect("(");
    const [start = [], test = [], step = []] = [0, 1, 2].map((): Node[] => {
      scanner.skip(true);
      const part = scanner.peek(STATEMENT_END) === undefined ? [scanner.nested(() => this.#chain())] : [];
      scanner.takeNext(";");
      return part.map((body) => ({ type: "capture", body, isArray: false, pos: body.pos, end: body.end }));
    });
    scanner.expect(")");
    return { type: "loop", start, test, round: [this.#body(), ...step], ...this.#from(pos) };
  }

  #foreach(pos: number): Node {
    const scanner = this.#in;
    scanner.expect("(");
    scanner.skip(true);
    const variable = this.#unary(false);
    if (!this.#takeKeyword(/in\b/iy)) this.#missing('"in"');
    const start = scanner.at;
    const body = scanner.nested(() => this.statements(")"));
    const items: Node = { type: "capture", body, isArray: true, ...this.#from(start) };
    return { type: "foreach", variable, items, body: this.#body(), ...this.#from(pos) };
  }

  #switch(pos: number): Node {
    const scanner = this.#in;
    let file: Node | undefined;
    for (let flag = scanner.takeNext(/-\w+/y, true); flag; flag = scanner.takeNext(/-\w+/y, true)) {
      scanner.skip(true);
      if (/^-f/i.test(flag)) file = this.#word();
    }
    const subject = file ?? this.#condition();
    const clauses: Clause[] = [];
    scanner.expect("{");
    scanner.nested(() => this.#until("}", () => clauses.push({ test: this.#word(), body: this.#body() })));
    return { type: "switch", subject, isFile: file !== undefined, clauses, ...this.#from(pos) };
  }

  /** What stands between commas, from after `(`. An attribute's `Name = value` has the same shape. */
  #parameters(isAttribute = false): Parameter[] {
    const scanner = this.#in;
    const parameters: Parameter[] = [];
    scanner.nested(() =>
      this.#until(")", () => {
        if (scanner.take(",")) return;
        const target = isAttribute && scanner.peek(/[a-z]/iy) ? this.#name() : this.#expression(false);
        parameters.push({ target, fallback: scanner.takeNext("=", true) ? this.#expression(false) : undefined });
      }),
    );
    return parameters;
  }

  #chain(): Node {
    const first = this.#pipeline();
    const rest: NodeOf<"chain">["rest"] = [];
    for (let operator = this.#in.takeNext(/&&|\|\|/y); operator; operator = this.#in.takeNext(/&&|\|\|/y))
      rest.push({ operator, operand: this.#pipeline() });
    return rest.length > 0 ? { type: "chain", first, rest, ...this.#from(first.pos) } : first;
  }

  #pipeline(): Node {
    const scanner = this.#in;
    scanner.skip(true);
    const isExpression = scanner.peek(STARTS_EXPRESSION) || scanner.peek(NUMBER);
    const first = isExpression && !scanner.peek(/[1-6]>|!0[xb]/iy) ? this.#expressionStage() : this.#command();
    const stages = [first];
    while (first.type !== "assignment" && scanner.takeNext(/\|(?!\|)/y, true)) {
      scanner.skip(true);
      stages.push(this.#command());
    }
    return stages.length > 1 ? { type: "pipeline", stages, ...this.#from(first.pos) } : first;
  }

  #expressionStage(): Node {
    const scanner = this.#in;
    const body = this.#expression(true);
    const operator = scanner.takeNext(ASSIGNS);
    if (operator) return { type: "assignment", target: body, operator, value: this.#value(), ...this.#from(body.pos) };
    const targets: Node[] = [];
    while (this.#redirect(targets));
    return targets.length > 0 ? { type: "redirected", body, targets, ...this.#from(body.pos) } : body;
  }

  /** After the `=` of an assignment or of a hashtable's entry. */
  #value(): Node {
    this.#in.skip(true);
    const body = this.#in.nested(() => this.#statement());
    return { type: "capture", body, isArray: false, pos: body.pos, end: body.end };
  }

  #redirect(targets: Node[]): boolean {
    const operator = this.#in.takeNext(REDIRECT);
    if (operator && !operator.includes("&")) {
      this.#in.skip();
      targets.push(this.#word());
    }
    return operator !== undefined;
  }

  #command(): Node {
    const scanner = this.#in;
    const pos = scanner.at;
    if (scanner.peek(/(?:&\s*)?\.['"]/y)) scanner.report('a space is missing after "."');
    const operator = scanner.take(/&(?!&)|\.(?=[\s$'"({])/y);
    scanner.skip();
    if (scanner.peek(COMMAND_END) !== undefined) return this.#missing("a command");
    if (scanner.peek(ODD_NAME)) scanner.report(`"${scanner.char}" is not expected`);
    const asArgument = (value: Node): Argument => ({ value, pos: value.pos, end: value.end });
    const name = asArgument(this.#word());
    if (!operator && name.value.type === "template" && !/^\.\.?[\\/]/.test(scanner.text.slice(pos, pos + 3)))
      scanner.report("a command's name is only expanded after &", pos);
    const args: Argument[] = [];
    const targets: Node[] = [];
    for (scanner.skip(); scanner.peek(COMMAND_END) === undefined; scanner.skip()) {
      if (this.#redirect(targets)) continue;
      if (scanner.take(/--%(?=\s|$)/y)) for (const word of parseVerbatim(scanner)) args.push(asArgument(word));
      else if (scanner.take(/[<,]/y)) scanner.report("an operator is not expected", scanner.at - 1);
      else args.push(this.#argument());
    }
    const body: Node = { type: "command", operator, name, args, pos, end: (args.at(-1) ?? name).end };
    return targets.length > 0 ? { type: "redirected", body, targets, ...this.#from(pos) } : body;
  }

  #argument(): Argument {
    const scanner = this.#in;
    const pos = scanner.at;
    if (scanner.peek(ESCAPE_IN_PARAMETER)) scanner.report("a parameter's name holds a backtick");
    const parameter = scanner.take(/-[a-z]\w*:(?![\s;|&)}]|$)|-[a-z][^\s;|&(){},'":.[]*:(?=@[({'"])/iy);
    const value = this.#commaList(() => this.#word());
    return { value, parameter, ...this.#from(pos) };
  }

  #commaList(parseItem: () => Node): Node {
    const first = parseItem();
    const items = [first];
    while (this.#in.takeNext(",")) {
      this.#in.skip(true);
      items.push(parseItem());
    }
    return items.length > 1 ? { type: "list", items, ...this.#from(first.pos) } : first;
  }

  /** One value in argument mode, where text needs no quotes and only some first characters start an expression. */
  #word(): Node {
    const scanner = this.#in;
    const pos = scanner.at;
    const splat = scanner.take(/@[\w:]+(?=[\s;|&)}]|$)/y);
    if (splat) return { type: "variable", name: splat.slice(1), isSplat: true, ...this.#from(pos) };
    const variable = parseVariable(scanner);
    const goesOn = scanner.peek(WORD_END) === undefined && !scanner.peek(/\??[.[]/y);
    if (variable && (goesOn || (scanner.char === "." && !scanner.peek(MEMBER))))
      return parseBareWord(scanner, this.#subexpression, variable);
    const value = variable ?? this.#bracketedOrString();
    if (value) return this.#steps(value, true);
    if (scanner.peek(WORD_END) !== undefined) return this.#missing("an argument");
    return parseBareWord(scanner, this.#subexpression);
  }

  #bracketedOrString(): Node | undefined {
    const scanner = this.#in;
    if (scanner.peek(/[$@]?\(/y)) return this.#capture();
    if (scanner.char === "{") return this.#block();
    return scanner.peek("@{") ? this.#table() : parseString(scanner, this.#subexpression);
  }

  #name(): Node {
    const pos = this.#in.at;
    const value = this.#in.take(NAME);
    return value === undefined ? this.#missing("a name") : { type: "text", value, ...this.#from(pos) };
  }

  #table(): Node {
    const scanner = this.#in;
    const pos = scanner.at;
    const entries: NodeOf<"table">["entries"] = [];
    scanner.take("@{");
    scanner.nested(() =>
      this.#until("}", () => {
        const key = scanner.peek(NAME) ? this.#name() : this.#unary(false);
        scanner.expect("=");
        entries.push({ key, value: this.#value() });
      }),
    );
    return { type: "table", entries, ...this.#from(pos) };
  }

  /** Among a method's arguments a comma makes no list. */
  #expression(hasLists: boolean): Node {
    const scanner = this.#in;
    const operand = (): Node => {
      scanner.skip(true);
      return hasLists ? this.#commaList(() => this.#unary(true)) : this.#unary(false);
    };
    const first = operand();
    const rest: NodeOf<"operation">["rest"] = [];
    for (let operator = scanner.takeNext(BINARY); operator; operator = scanner.takeNext(BINARY))
      rest.push({ operator: operator.toLowerCase(), operand: operand() });
    const test: Node = rest.length > 0 ? { type: "operation", first, rest, ...this.#from(first.pos) } : first;
    if (!scanner.takeNext(/\?(?!\?)/y)) return test;
    return scanner.nested(() => {
      const clauses: Clause[] = [{ test, body: this.#expression(hasLists) }];
      scanner.expect(":");
      clauses.push({ test: undefined, body: this.#expression(hasLists) });
      return { type: "if", clauses, ...this.#from(first.pos) };
    });
  }

  #unary(hasLists: boolean): Node {
    const scanner = this.#in;
    const pos = scanner.at;
    const inner = (): Node => {
      scanner.skip(true);
      return scanner.nested(() => this.#unary(hasLists));
    };
    const operator = scanner.take(UNARY)?.toLowerCase();
    if (operator) return { type: "unary", operator, operand: inner(), ...this.#from(pos) };
    if (scanner.char === "[") {
      const to = this.#type();
      if (scanner.takeNext(/param\s*\(/iy, true))
        return {
          type: "parameters",
          parameters: [...this.#parameters(), { target: to, fallback: undefined }],
          ...this.#from(pos),
        };
      // Among parameters, a type may stand on a line of its own.
      const isCast =
        scanner.takeNext(/(?=[$@('"[{\d!]|-(?:\d|not\b))/iy, !hasLists || to.args !== undefined) !== undefined;
      return isCast ? { type: "cast", to, operand: inner(), ...this.#from(pos) } : this.#steps(to);
    }
    const number = scanner.take(NUMBER);
    if (number) return { type: "number", value: number, ...this.#from(pos) };
    const value = parseVariable(scanner) ?? this.#bracketedOrString();
    if (!value) return this.#missing("a value");
    const operand = this.#steps(value);
    const after = scanner.takeNext(/\+\+|--/y);
    return after ? { type: "unary", operator: after, operand, ...this.#from(pos) } : operand;
  }

  #type(): NodeOf<"type"> {
    const scanner = this.#in;
    const pos = scanner.at++;
    let name = "";
    for (let open = 0; ; ) {
      const piece = scanner.take(open > 0 ? /[\w.+`, =]+|[[\]]/y : /[\w.+`, =]+|\[/y);
      if (piece === undefined) break;
      open += piece === "[" ? 1 : piece === "]" ? -1 : 0;
      name += piece;
    }
    const given = scanner.take("(") ? this.#parameters(true) : undefined;
    const args = given?.map(({ target, fallback }) => fallback ?? target);
    scanner.expect("]");
    name = name.replaceAll(" ", "").toLowerCase();
    return { type: "type", name: name.replace(/^system\./, ""), args, ...this.#from(pos) };
  }

  #steps(target: Node, isArgument = false): Node {
    const scanner = this.#in;
    const steps: Step[] = [];
    for (;;) {
      // A chain of calls may break its lines after a dot, but in an argument that ends the command.
      const operator = scanner.take(MEMBER) ?? scanner.take(isArgument ? /\??\[/y : /\.(?=[\r\n])|\??\[/y);
      if (!operator) break;
      scanner.skip(true);
      if (operator.endsWith("[")) {
        const key = scanner.nested(() => this.#expression(true));
        scanner.expect("]");
        steps.push({ kind: "index", key, end: scanner.at });
        continue;
      }
      const key = parseVariable(scanner) ?? this.#bracketedOrString() ?? this.#name();
      const args = scanner.char === "{" ? [this.#block()] : scanner.take("(") ? this.#methodArguments() : undefined;
      steps.push({ kind: operator === "::" ? "static" : "member", key, args, end: scanner.at });
    }
    return steps.length > 0 ? { type: "access", target, steps, ...this.#from(target.pos) } : target;
  }

  #methodArguments(): Node[] {
    return this.#parameters().map(({ target, fallback }) => {
      if (!fallback) return target;
      this.#in.report('"=" is not expected', target.end);
      return fallback;
    });
  }
}

/** `depth` is how many levels of nesting are around the script already. */
export function parsePowerShell(source: string, depth: number): Script {
  const scanner = new Scanner(source, depth);
  const items: Node[] = [];
  let isTooDeep = false;
  try {
    new Parser(scanner).statements("", true, items);
  } catch (error) {
    if (!(error instanceof TooDeep)) throw error;
    isTooDeep = true;
  }
  return { body: { type: "statements", items, pos: 0, end: source.length }, problems: scanner.problems, isTooDeep };
}
