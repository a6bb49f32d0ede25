// Which entries of a tree a program looks at. The table of programs describes that, and the walk in paths/ follows it.

export type Entry = {
  name: string;
  /** From the root, with `/` between names. Empty for the root itself. */
  relative: string;
  /** As the program would print it: the root as it was typed, then `relative`. */
  shown: string;
  kind: "file" | "directory" | "link";
  /** 1 for what is directly in the root. */
  depth: number;
};

/** `always` holds even for what is hidden or ignored, as with the files that `rg -g` names. */
export type Choice = boolean | "always" | "even-if-hidden";

/** With no field set, it is everything, and no link is followed. */
export type Selection = {
  enters?(directory: Entry): Choice;
  takes?(entry: Entry): Choice;
  /** All that a taken directory holds is taken too, as when `find` hands its name to `rm -r`. */
  takesBelow?: boolean;
  maxDepth?: number;
  /** `files`: a link is opened if it leads to a file, but not entered. */
  follows?: "files" | "all";
  skipsHidden?: boolean;
  /** It prints each name without its directory, as `ls` does. */
  printsNames?: boolean;
  /** Its lines hold more than a name, such as a size. So the name does not tell whether a `grep` keeps the line. */
  printsMore?: boolean;
  /** Files such as `.gitignore`. A later one overrides an earlier one. */
  ignoreFiles?: readonly string[];
  /** For a walk by git itself. Its ignore files hold only for what it does not track. */
  git?: GitSelection | undefined;
};

export type GitSelection = {
  /** Where git cannot say what it tracks, any file may be either. */
  takes: "tracked" | "untracked" | "both";
  /** The line tells it to. Its settings may too. */
  entersSubmodules?: boolean;
  /** It puts files back as the index has them, so one that is not edited stays as it is. */
  isFromIndex?: boolean;
  /** It starts at the top of the work tree, wherever it is run. */
  startsAtTop?: boolean;
  /** It is pointed at no folder. A pretend disk, which has no git, is then taken to track nothing. */
  namesNoPath?: boolean;
};
