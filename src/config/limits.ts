export const CONFIG_LIMITS = {
  bytes: 32 * 1024 * 1024,
  rules: 200_000,
  patternLength: 4096,
  depth: 64,
  extendedFiles: 64,
} as const;

export const TOO_LARGE = "it is larger than the limit of 32 MB";
export const TOO_MANY_FILES = "one file brings in more than the limit of 64 others";
export const TOO_DEEP = "The file is nested deeper than the limit of 64 levels.";
export const TOO_MANY_RULES = "The file has more rules than the limit of 200,000.";
export const TOO_LONG = "This pattern is longer than the limit of 4,096 characters.";
export const NOT_UTF8 = "This is not UTF-8 text. Save the file as UTF-8, and retype any character that was lost.";
