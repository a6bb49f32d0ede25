// A policy is for Pi, unless it is compiled with `compileFor`.
import type { PolicySource } from "../config/types.js";
import type { Environment } from "../paths/environment.js";
import { type CompiledPolicy, compileFor, publicPolicy } from "../policy/policy.js";
import type { FullOptions, Policy, PolicyOptions } from "../policy/types.js";
import { PI } from "./pi/agent.js";

export const compilePolicy = (
  sources: readonly PolicySource[],
  environment: Environment,
  options?: FullOptions,
): CompiledPolicy => compileFor(PI, sources, environment, options);

/** Throws only for wrong arguments. What is wrong with a source's text is in `diagnostics`. */
export function createPolicy(
  sources: readonly PolicySource[],
  environment: Environment,
  options?: PolicyOptions,
): Policy {
  return publicPolicy(compilePolicy(sources, environment, options));
}
