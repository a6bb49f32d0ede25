// Working memory. Everything temporary lives in a few growable buffers that outlast a call, so a call usually
// allocates nothing, and one that traps halfway has nothing to leak.

/** Bytes that may be read or written past the end of any allocation, so that SIMD loops need no remainder case. */
const PADDING: usize = 64;

/** A buffer up to this size is never given back: everyday calls keep working when memory is full. */
const KEPT_CAPACITY: usize = 16384;

@unmanaged
export class Scratch {
  data: usize = heap.alloc(PADDING);
  capacity: usize = 0;
  size: usize = 0;

  /** Makes room for `capacity` bytes and returns their address. The contents survive but may move. */
  @inline
  reserve(capacity: usize): usize {
    if (capacity > this.capacity) this.resize(max(capacity, this.capacity + (this.capacity >> 1)));
    return this.data;
  }

  /** Adds `count` uninitialised bytes and returns their address, which holds until the buffer next grows. */
  @inline
  append(count: usize): usize {
    const address = this.reserve(this.size + count) + this.size;
    this.size += count;
    return address;
  }

  /** Removes the last `count` bytes and returns their address, which holds until the next `append`. */
  @inline
  pop(count: usize): usize {
    this.size -= count;
    return this.data + this.size;
  }

  /** Empties the buffer, and gives back the memory that an unusually large call made it take. */
  clear(): void {
    this.size = 0;
    if (this.capacity > KEPT_CAPACITY) this.resize(KEPT_CAPACITY);
  }

  /** Returns the contents as an allocation that the caller frees. A large buffer is handed over rather than copied. */
  take(): usize {
    if (this.size <= KEPT_CAPACITY) {
      const copy = heap.alloc(this.size + PADDING);
      memory.copy(copy, this.data, this.size);
      return copy;
    }
    const replacement = heap.alloc(KEPT_CAPACITY + PADDING);
    const taken = heap.realloc(this.data, this.size + PADDING);
    this.data = replacement;
    this.capacity = KEPT_CAPACITY;
    this.size = 0;
    return taken;
  }

  private resize(capacity: usize): void {
    this.data = heap.realloc(this.data, capacity + PADDING);
    this.capacity = capacity;
  }
}
