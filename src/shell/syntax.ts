// The one place that imports the parser.
export type * as Syntax from "unbash";
export { forEachChild, parse } from "unbash";
