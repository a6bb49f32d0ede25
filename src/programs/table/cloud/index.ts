// The clients of cloud providers, and the tools that provision them.
import type { Family } from "../../spec.js";
import { ANSIBLE } from "./ansible.js";
import { AWS } from "./aws.js";
import { AZURE } from "./azure.js";
import { GOOGLE } from "./google.js";
import { PLATFORMS } from "./platforms.js";
import { PROVISIONING } from "./provisioning.js";

export const CLOUD: Family = { ...AWS, ...GOOGLE, ...AZURE, ...PROVISIONING, ...ANSIBLE, ...PLATFORMS };
