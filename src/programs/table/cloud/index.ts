// The clients of cloud providers, and the tools that provision them.
import type { Family } from "../../spec.js";
import { AWS } from "./aws.js";
import { AZURE } from "./azure.js";
import { GOOGLE } from "./google.js";

export const CLOUD: Family = { ...AWS, ...GOOGLE, ...AZURE };
