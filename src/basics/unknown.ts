/** Stands in a path or a word for text that is only known at run time. No real path or argument can hold it. */
export const UNKNOWN = "\0";
