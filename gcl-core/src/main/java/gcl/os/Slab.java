package gcl.os;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A run of huge pages that one thread's blocks are cut from, one after another.
 *
 * <p>A halo touches a few lines of every page of a field, so on small pages it spends much of its
 * time on finding them. Blocks that share huge pages get them whatever their size, and waste at
 * most the end of the last. No address is given out twice, and the slab is unmapped once none of
 * its blocks is reachable.
 */
final class Slab {
  private static final long HUGE_PAGE = 2 << 20;

  /**
   * A multiple of every small page size, so that closing a block cannot take a neighbour's page.
   */
  private static final long GRAIN =
      System.getProperty("os.arch", "").equals("amd64") ? 4 << 10 : 64 << 10;

  private static final long USUAL_BYTES = 64 << 20;

  /** One for each thread, since a page lies near the core that first writes it. */
  private static final ThreadLocal<Slab> current = new ThreadLocal<>();

  private static final AtomicInteger blocks = new AtomicInteger();

  private final MemorySegment memory;
  private long used;

  @SuppressWarnings("restricted")
  private Slab(long bytes) {
    long length = bytes + HUGE_PAGE;
    long mapping = Pages.mmap(0, length, Pages.MAP_PRIVATE_ANONYMOUS, -1);
    if (mapping == -1) {
      throw new IllegalArgumentException(
          "the system refuses %s of memory; use smaller fields or more hosts"
              .formatted(Bytes.format(bytes)));
    }
    memory =
        MemorySegment.ofAddress(roundUp(mapping, HUGE_PAGE))
            .reinterpret(bytes, Arena.ofAuto(), _ -> Pages.munmap(mapping, length));
    Pages.madvise(memory.address(), bytes, Pages.MADV_HUGEPAGE);
  }

  static Block allocate(long bytes) {
    // Blocks that all began on a page boundary would compete for the same cache sets.
    long stagger = (blocks.getAndIncrement() * 9L & 31) * Block.ALIGNMENT;
    long room = roundUp(stagger + bytes, GRAIN);
    MemorySegment pages = (room > USUAL_BYTES / 2 ? new Slab(room) : withRoom(room)).cut(room);
    return new Block(pages.asSlice(stagger, bytes), () -> release(pages));
  }

  private static Slab withRoom(long room) {
    Slab slab = current.get();
    if (slab == null || slab.memory.byteSize() - slab.used < room) {
      slab = new Slab(USUAL_BYTES);
      current.set(slab);
    }
    return slab;
  }

  private MemorySegment cut(long room) {
    used += room;
    return memory.asSlice(used - room, room);
  }

  private static void release(MemorySegment pages) {
    try {
      Pages.madvise(pages.address(), pages.byteSize(), Pages.MADV_DONTNEED);
    } finally {
      Reference.reachabilityFence(pages);
    }
  }

  private static long roundUp(long value, long unit) {
    return Math.ceilDiv(value, unit) * unit;
  }
}
