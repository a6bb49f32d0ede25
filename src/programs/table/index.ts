// Every family of programs, under the heading that it has in the docs. Each is behind a function, because the
// bundles build a file that is imported here only when it is first used.
import type { Family } from "../spec.js";
import { ARCHIVES } from "./archives.js";
import { BUILTINS } from "./builtins.js";
import { CLOUD } from "./cloud/index.js";
import { CONTAINERS } from "./containers/index.js";
import { COREUTILS } from "./coreutils/index.js";
import { CRYPTO } from "./crypto.js";
import { DATABASES } from "./databases.js";
import { FORGES } from "./forges/index.js";
import { GIT } from "./git/index.js";
import { INTERPRETERS } from "./interpreters.js";
import { JAVASCRIPT } from "./javascript/index.js";
import { MACOS } from "./macos.js";
import { MIGRATIONS } from "./migrations.js";
import { NETWORK } from "./network/index.js";
import { CMDLETS } from "./powershell.js";
import { PYTHON } from "./python/index.js";
import { SEARCH } from "./search.js";
import { SHELLS } from "./shells.js";
import { SYSTEM } from "./system/index.js";
import { SYSTEM_PACKAGES } from "./system-packages.js";
import { TASK_RUNNERS } from "./task-runners.js";
import { TEXT } from "./text.js";
import { TOOLCHAINS } from "./toolchains/index.js";
import { VERSION_CONTROL } from "./version-control/index.js";
import { DISK_CMDLETS } from "./windows/disk-cmdlets.js";
import { WINDOWS } from "./windows/programs.js";
import { WRAPPERS } from "./wrappers.js";

export const cmdlets = (): Family => ({ ...CMDLETS, ...DISK_CMDLETS });

export const FAMILIES: Readonly<Record<string, () => Family>> = {
  "Shell builtins": () => BUILTINS,
  Shells: () => SHELLS,
  Wrappers: () => WRAPPERS,
  Coreutils: () => COREUTILS,
  Searching: () => SEARCH,
  Text: () => TEXT,
  Archives: () => ARCHIVES,
  Cryptography: () => CRYPTO,
  Git: () => GIT,
  "Other version control": () => VERSION_CONTROL,
  Forges: () => FORGES,
  JavaScript: () => JAVASCRIPT,
  Python: () => PYTHON,
  "Other interpreters": () => INTERPRETERS,
  "Other toolchains": () => TOOLCHAINS,
  Containers: () => CONTAINERS,
  Cloud: () => CLOUD,
  Databases: () => DATABASES,
  "Frameworks and migrations": () => MIGRATIONS,
  Network: () => NETWORK,
  System: () => SYSTEM,
  macOS: () => MACOS,
  Windows: () => WINDOWS,
  "System packages": () => SYSTEM_PACKAGES,
  "Task and environment runners": () => TASK_RUNNERS,
};
