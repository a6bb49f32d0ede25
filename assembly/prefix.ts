// Whether some value that starts with a given text could match. A walk through a tree of files asks this of each
// directory, and skips those where no rule could apply.
//
// A program consumes the literal start of its pattern first. So a match is still possible if the text ends inside
// that part, or if it reaches a star, which can take the rest of the text.

import { equalBytes, indexOfByte } from "./bytes";
import { ACCEPT, ANY, BOUNDARY, SEEK, SPACE, TAIL } from "./program";
import { nextCharacter } from "./text";
import { Node, Trie } from "./trie";

export function mayMatchAfter(trie: usize, prefix: usize, size: usize): bool {
  const root = changetype<Node>(trie + changetype<Trie>(trie).root);
  return root.highest >= 0 && canFollow(trie, root, prefix, prefix + size);
}

function canFollow(trie: usize, node: Node, start: usize, end: usize): bool {
  while (true) {
    const size = min<usize>(node.labelSize, end - start);
    if (!equalBytes(node.label, start, size)) return false;
    start += size;
    if (start === end) return true;

    for (let edge: usize = node.literalCount; edge < node.edgeCount; edge++) {
      const operation: u32 = load<u8>(node.edges + edge);
      if (operation === TAIL || operation === SEEK || operation === ACCEPT) return true;
      if (operation === BOUNDARY && load<u8>(start) === SPACE) return true;
      const next = changetype<Node>(trie + load<u32>(node.slot(edge)));
      if (operation === ANY && canFollow(trie, next, nextCharacter(start), end)) return true;
    }
    const edge = indexOfByte(node.edges, node.literalCount, load<u8>(start++));
    if (edge >= node.literalCount) return false;
    node = changetype<Node>(trie + load<u32>(node.slot(edge)));
  }
}
