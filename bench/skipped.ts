/** This machine lacks what a part needs. The benchmark notes the message, and goes on. */
export class Skipped extends Error {}
