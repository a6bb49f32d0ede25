// The files of a project through which Python and its tools run code or write.

import type { Loaded, Project, ProjectFile } from "../../spec.js";
import { list, spaced } from "../lists.js";
import { alsoAt, could, inside, mentions, plainText, setsKey, through, when } from "../loads.js";

type Acts = (text: string) => boolean;

/** What the modules in `modules.ts` import, on any version or system. A test holds it against the installed Python. */
const IMPORTED = spaced(`
  abc annotationlib argparse ast binascii bz2 calendar codecs collections compression contextlib copy copyreg ctypes
  dataclasses datetime dis encodings enum errno fcntl fnmatch functools genericpath gettext glob grp heapq importlib
  inspect io ipaddress itertools java json keyword linecache locale lzma marshal math msvcrt nt ntpath opcode operator
  org os pathlib pip pkgutil platform plistlib posix posixpath pwd pyexpat re reprlib runpy select selectors shutil
  signal site socket sre_compile sre_constants sre_parse stat string struct subprocess sysconfig textwrap threading time
  token tokenize traceback types typing urllib vms_lib warnings weakref winreg xml zipimport zlib __future__`);

/** `python -m` looks in the working directory first, for the module and for all that the module imports. */
export const SEARCH_PATH: Loaded = {
  effect: "run",
  find: (project) =>
    project.at("*").find((file) => {
      const [, name = "", ending] = /([^/\\.]*)(\.[^/\\]*)?$/.exec(file.path.toLowerCase()) ?? [];
      // In a folder that is not known, the only entry is the pattern itself.
      if (name === "*") return true;
      // Up to 3.11, `copy` tries `org.python.core`, which needs no `__init__`.
      if (name === "org" && !ending) return project.at("python", inside(file)).length > 0;
      if (!IMPORTED.includes(name) && !/^_[a-z]/.test(name)) return false;
      return ending ? /\.(py[cdw]?|so)$/.test(ending) : project.at("__init__.*", inside(file)).length > 0;
    }),
};

const VERSION = String.raw`(c?python|pypy|graalpy)?[@-]?([<>]=?|[=!~]=)?\d(\.\d\d?){0,2}(t|(a|b|rc)\d+)?`;
const VERSIONS = new RegExp(`^(cpython|pypy|graalpy|${VERSION}(, ?${VERSION})*)$`);

/** uv looks a version up. It takes any other word for a program, and starts that to ask for its version. */
export const isPythonVersion = (text: string): boolean => VERSIONS.test(text);

const namesProgram = (text: string): boolean => !(plainText(text).match(/\S+/g) ?? []).every(isPythonVersion);
const choosesPython = (text: string): boolean =>
  (setsKey("pip")(text) && setsKey("python")(text)) ||
    mentions("(python|pypy)-install-mirror, python-downloads-json-url")(text);
const inUvSettings = (effect: Loaded["effect"], acts: Acts): Loaded[] =>
  [through(effect, "uv.toml", acts), through(effect, "pyproject.toml", (text) => setsKey("uv")(text) && acts(text))];

/** Even where its `python` is a link to the system's, an environment runs the `.pth` files that it holds. */
const ENVIRONMENT = through("run", ".venv, pyvenv.cfg");

/** For the subcommands that start an interpreter to ask about it. */
export const UV_LOADS = when(({ has }) => !has("--help"), ...alsoAt("--project, --directory",
  ...when(({ has }) => !has("--system"), ENVIRONMENT),
  through("run", ".python-version, .python-versions", namesProgram),
  ...inUvSettings("run", choosesPython), ...inUvSettings("write", setsKey("cache-dir")),
));

export const POETRY_LOADS = alsoAt("--directory, --project",
  ...when(({ has }) => !has("--no-plugins"), through("run", ".poetry/plugins")),
  // These start the environment's interpreter, and make the environment if there is none.
  ...when(({ has, subcommands: [name = ""] }) => list("show, env, debug, python").includes(name) && !has("--help"),
    ENVIRONMENT, through("run", "poetry.toml", setsKey("path, [a-z]+-dir")),
    through("write", "poetry.toml", setsKey("in-project", "(?!\\s|false)"))),
  // To learn the latest version of a package that is not in an index, it builds the package.
  ...when(({ has }) => has("--outdated", "--latest"),
    through("run", "poetry.lock", setsKey("type", "[\"']+(directory|file|git|url)"))),
);

export const PIPENV_LOADS = when(({ has }) => !has("--help", "-h", "--version"), ENVIRONMENT,
  through("run", ".env", mentions("PIPENV_\\w+, PYTHON(PATH|HOME), PATH, WORKON_HOME, VIRTUAL_ENV, LD_\\w+")));

const EXTEND = /(?<![\w-])extend["']?\s*=\s*("[^"\n]*"|'[^'\n]*')/g;
const MOST_FILES = 32;

/** Whether a config of ruff's, or one that it extends, could have such a setting. */
function ruffSets(file: ProjectFile, acts: Acts, project: Project, opened: ProjectFile[] = []): boolean {
  const inherits = ([, quoted = ""]: RegExpMatchArray): boolean => {
    // Variables are filled into the path.
    const [base] = /[$~]/.test(quoted) ? [] : project.at(quoted.slice(1, -1), file);
    return !base || quoted.length === 2 || ruffSets(base, acts, project, opened);
  };
  return opened.push(file) > MOST_FILES ||
    could(file, (text) => acts(text) || [...plainText(text).matchAll(EXTEND)].some(inherits));
}

export const RUFF_FIXES: Loaded = {
  effect: "write",
  find(project, { has, values }) {
    if (has("--isolated", "--diff", "--show-files", "--show-settings", "--help")) return undefined;
    const configs = has("--config")
      ? values("--config").flatMap((name) => project.at(name))
      : list(".ruff.toml, ruff.toml, pyproject.toml").flatMap((name) => project.nearby(name));
    const fixes = setsKey(has("--no-fix") ? "fix-only" : "fix, fix-only", "true");
    return configs.find((file) => ruffSets(file, fixes, project));
  },
};

/** Before version 9, pytest loads `conftest.py` and the plugins of its config even to print its version. */
export const PYTEST_LOADS: Loaded[] = [
  through("run", "conftest.py, pytest.ini, .pytest.ini"),
  through("run", "pyproject.toml, tox.ini, setup.cfg", mentions("pytest")),
  { effect: "run",
    find: (project) => project.at("test*").flatMap((folder) => project.at("conftest.py", inside(folder)))[0] },
];
