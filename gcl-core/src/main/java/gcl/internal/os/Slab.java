package gcl.internal.os;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * A run of huge pages that one rank's buffers are cut from, one after another.
 *
 * <p>A halo touches a few lines of every page of a field, so on small pages it spends much of its
 * time on finding them. Buffers that share huge pages get them whatever their size, and waste at
 * most the end of the last. No address is given out twice, and the slab is unmapped once none of
 * its buffers is reachable.
 */
final class Slab {
  static final long USUAL_HUGE_PAGE = 2 << 20;
  private static final long HUGE_PAGE =
      hugePageIn(Path.of("/sys/kernel/mm/transparent_hugepage/hpage_pmd_size"));

  static final long USUAL_BYTES = 64 << 20;

  /**
   * Address space that is left to the JVM under {@code ulimit -v}, if closed buffers can give it.
   */
  private static final long HEADROOM = 256 << 20;

  private static final Duration TIME_TO_UNMAP = Duration.ofMillis(500);

  /** The slab that a rank cuts from at present. */
  private static final class Current {
    private @Nullable Slab slab;

    synchronized MemorySegment cut(long room) {
      if (slab == null || slab.memory.byteSize() - slab.used < room) {
        slab = new Slab(USUAL_BYTES);
      }
      return slab.cut(room);
    }
  }

  private static final Current OF_PROCESS = new Current();

  /** A thread rank has its own, since a page lies near the core that first writes it. */
  private static final ThreadLocal<Current> current =
      new InheritableThreadLocal<>() {
        @Override
        protected Current initialValue() {
          return OF_PROCESS;
        }
      };

  private static final AtomicBoolean anyClosed = new AtomicBoolean();

  private static final AtomicInteger buffers = new AtomicInteger();

  private final MemorySegment memory;
  private long used;

  @SuppressWarnings("restricted")
  private Slab(long bytes) {
    long alignment = alignment(bytes, HUGE_PAGE);
    long length = bytes + alignment;
    reclaimAddresses(length + HEADROOM);
    long mapping = Pages.mmap(0, length, Pages.MAP_PRIVATE_ANONYMOUS, -1);
    if (mapping == -1) {
      throw Pages.refusal(bytes);
    }
    memory =
        MemorySegment.ofAddress(roundUp(mapping, alignment))
            .reinterpret(bytes, Arena.ofAuto(), _ -> Pages.munmap(mapping, length));
    Pages.madvise(memory.address(), bytes, Pages.MADV_HUGEPAGE);
  }

  static NativeBuffer allocate(long bytes) {
    long stagger = nextStagger();
    long room = roundUp(stagger + bytes, Pages.GRAIN);
    MemorySegment pages =
        room > USUAL_BYTES / 2 ? new Slab(room).cut(room) : current.get().cut(room);
    return new NativeBuffer(pages.asSlice(stagger, bytes), () -> release(pages));
  }

  /** Buffers that all began on a page boundary would compete for the same cache sets. */
  static long nextStagger() {
    return (buffers.getAndIncrement() * 9L & 31) * NativeBuffer.ALIGNMENT;
  }

  /** Arm with pages of 64 KiB has huge ones of 512 MiB, which only a slab that long can use. */
  static long alignment(long bytes, long hugePage) {
    return bytes >= hugePage ? hugePage : USUAL_HUGE_PAGE;
  }

  static long hugePageIn(Path file) {
    try {
      return Long.parseLong(Files.readString(file).strip());
    } catch (IOException _) {
      return USUAL_HUGE_PAGE; // the kernel has none
    }
  }

  static void separate() {
    current.set(new Current());
  }

  /** Has the collector unmap closed buffers if so many bytes cannot be mapped beside them. */
  private static void reclaimAddresses(long bytes) {
    if (!canMap(bytes) && anyClosed.getAndSet(false)) {
      System.gc();
      IdleStrategy.within(TIME_TO_UNMAP, () -> canMap(bytes));
    }
  }

  private static boolean canMap(long bytes) {
    long mapping = Pages.mmap(0, bytes, Pages.MAP_PRIVATE_ANONYMOUS, -1);
    if (mapping != -1) {
      Pages.munmap(mapping, bytes);
    }
    return mapping != -1;
  }

  private MemorySegment cut(long room) {
    used += room;
    return memory.asSlice(used - room, room);
  }

  private static void release(MemorySegment pages) {
    anyClosed.set(true);
    Pages.release(pages);
  }

  static long roundUp(long value, long unit) {
    return Math.ceilDiv(value, unit) * unit;
  }
}
