// What expanding a word runs or assigns. The values that it gives are worked out in expand/.

import { isSecretName } from "../../basics/secret-name.js";
import { isPlainVariable } from "../../programs/languages/environment.js";
import { afterArithmetic, assign, reportCommandInSubscript } from "../assign.js";
import { type Context, cannotRead, type Handler } from "../context.js";
import { expandText } from "../expand/parts.js";
import { spanOf } from "../spans.js";
import { VALUES, type Values } from "../state/alternatives.js";
import { type EndStates, eitherEnd, endsIn } from "../state/end-states.js";
import { lookUp, lookUpParameters, type State, wasAssigned, withUnsureVariables } from "../state/state.js";
import type { Syntax } from "../syntax.js";
import { reportIgnoredQuotes } from "./misread.js";
import { children, nested, subshell } from "./node.js";

export const substitution: Handler<
  Syntax.CommandExpansionPart | Syntax.ProcessSubstitutionPart | Syntax.ArithmeticCommandExpansion
> = (node, state, context) => {
  if (!node.script) cannotRead(context, spanOf(context, node), "a substitution in it could not be parsed");
  // Escaped backticks are parsed from a decoded copy, with offsets of its own.
  const source = node.script?.source;
  const inner = source === undefined ? context : { ...context, source, origin: spanOf(context, node) };
  // `${ cmd; }` runs in the shell itself.
  const { printed, captured } = context.analysis;
  const earlier = printed.length;
  const ends = (node.text.startsWith("${") ? nested(children) : subshell)(node, state, {
    ...inner,
    inSubstitution: true,
  });
  captured.push(...printed.splice(earlier));
  return ends;
};

export const arithmetic = (node: Syntax.SyntaxNode, state: State, context: Context): EndStates => {
  const text = context.source.slice(node.pos, node.end);
  return endsIn(afterArithmetic(text, spanOf(context, node), eitherEnd(children(node, state, context)), context));
};

/** For text in which single quotes are ordinary characters. */
export const withoutQuoting: Handler<
  Syntax.ArithmeticWord | Syntax.HereDocBody | Syntax.DoubleQuotedPart | Syntax.LocaleStringPart
> = (node, state, context) => {
  reportIgnoredQuotes(node, context);
  return children(node, state, context);
};

/** The names that `${!parameter}` may look up. */
function indirectNames(state: State, parameter: string): Values {
  if (parameter !== "@") return lookUp(state, parameter);
  return lookUpParameters(state).map((list) => list.map(({ text }) => text).join(" "));
}

/**
 * A variable that the script has set holds whatever it was given, which has been looked at already. But a loaded
 * file may have set it again.
 */
export function noteSecret(name: string, state: State, { analysis }: Context): void {
  const mayBeLoaded = analysis.hasLoadedSecrets && /^[a-z_]/i.test(name) && !isPlainVariable(name);
  analysis.hasExpandedSecret ||= mayBeLoaded || (isSecretName(name) && !wasAssigned(state, name));
}

export const simpleExpansion: Handler<Syntax.SimpleExpansionPart> = (node, state, context) => {
  noteSecret(node.text.slice(1), state, context);
  return endsIn(state);
};

export const parameterExpansion: Handler<Syntax.ParameterExpansionPart> = nested((node, before, context) => {
  const { parameter, operation, index, prefix } = node;
  const span = spanOf(context, node);
  let state = eitherEnd(children(node, before, context));
  reportIgnoredQuotes(index, context);
  if (index) state = afterArithmetic(index.text, span, state, context);
  // `${#A}` and `${A:+set}` tell that there is a value, but not what it is. `${!a}` may be any variable.
  if (prefix === "!" && !index) context.analysis.hasExpandedSecret = true;
  else if (prefix !== "#" && !(operation?.type === "Default" && operation.operator.endsWith("+")))
    noteSecret(parameter, state, context);
  if (prefix === "!") for (const name of indirectNames(state, parameter)) reportCommandInSubscript(name, span, context);
  if (operation?.type !== "Default" || !operation.operator.endsWith("=")) return endsIn(state);
  const values = VALUES.union(lookUp(state, parameter), expandText(operation.operand, state, context));
  return endsIn(prefix ? withUnsureVariables(state) : assign(state, parameter, values, span, context));
});
