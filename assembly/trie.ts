// The layout of a compiled set: a radix trie of programs in one block of memory.
// Parts refer to each other by their offset in the block, so it can move while it is built and is freed in one step.

/** The start of the block. Its `Openings` follow. */
@unmanaged
export class Trie {
  folds: u32;
  root: u32;
  /** No search has more branches waiting at once. */
  mostBranches: usize;
}

/**
 * Followed by its label, then one byte for each edge (literals first), then one offset for each edge.
 * A SEEK edge leads to a `Seek`; ACCEPT, EXACT and BOUNDARY lead to rule indexes, highest first and ended by -1;
 * every other edge leads to a `Node`.
 */
@unmanaged
export class Node {
  /** The highest rule at or under this node. */
  highest: i32;
  /** The label is the literal bytes that all programs here have next. It is stored in the value's own order. */
  labelSize: u16;
  literalCount: u8;
  edgeCount: u8;

  @inline
  get label(): usize {
    return changetype<usize>(this) + offsetof<Node>();
  }

  @inline
  get edges(): usize {
    return this.label + this.labelSize;
  }

  /** The address of the offset that an edge leads to. */
  @inline
  slot(edge: usize): usize {
    return this.edges + this.edgeCount + edge * 4;
  }
}

export const MAX_LABEL_SIZE: usize = 0xffff;
