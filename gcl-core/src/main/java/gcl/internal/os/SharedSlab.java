package gcl.internal.os;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * A {@link Slab} in a {@link SharedFile}, so that the other processes of a host can map its
 * buffers.
 *
 * <p>Linux gives shared memory small pages by default, on which an exchange would lose more than it
 * gains. Since Linux 6.1 a process can ask for huge ones, and only there is this class of use.
 */
public final class SharedSlab {
  /**
   * What another process needs to find a buffer.
   *
   * @param serial counts this process's buffers from 1, and so tells them apart
   * @param handle that of the slab's file
   */
  public record Location(long serial, long handle, long fileBytes, long offset) {}

  /** A buffer that has been cut from a slab. */
  public record Reservation(SharedSlab slab, NativeBuffer buffer, Location location) {}

  private static final long HUGE_PAGE = Slab.USUAL_HUGE_PAGE;

  /** Linux may fail to find a huge page for a moment. */
  private static final int PROBES = 3;

  /** A class of its own, so that the system is tried only at the first call of {@link #serves}. */
  private static final class Support {
    static final boolean PRESENT =
        Libc.AVAILABLE
            && isUnlimited()
            && IntStream.range(0, PROBES).anyMatch(_ -> getsHugePages());
  }

  private static Optional<SharedSlab> current = Optional.empty();
  private static long serials;

  private final SharedFile file;
  private final MemorySegment memory;
  private long used;
  private long collapsed;

  /** One for each open buffer, and one while more may be cut. */
  private int users = 1;

  private SharedSlab(SharedFile file) {
    this.file = file;
    this.memory = file.block().segment();
  }

  /** Returns whether buffers of this size are to be had. The answer never changes. */
  public static boolean serves(long bytes) {
    return bytes >= NativeBuffer.SMALLEST_MAPPING && Support.PRESENT;
  }

  /**
   * Reserves memory of a size that it {@link #serves}, which is then to be {@linkplain #populate
   * populated}. The result is empty if the system refuses another file.
   */
  public static synchronized Optional<Reservation> allocate(long bytes) {
    long stagger = Slab.nextStagger();
    long room = Slab.roundUp(stagger + bytes, Pages.GRAIN);
    if (room > Slab.USUAL_BYTES / 2) {
      Optional<SharedSlab> own = create(room);
      Optional<Reservation> part = own.map(slab -> slab.cut(room, stagger, bytes));
      own.ifPresent(SharedSlab::release);
      return part;
    }
    if (current.filter(slab -> slab.memory.byteSize() - slab.used >= room).isEmpty()) {
      current.ifPresent(SharedSlab::release);
      current = create(Slab.USUAL_BYTES);
    }
    return current.map(slab -> slab.cut(room, stagger, bytes));
  }

  /** Makes the pages of a stretch of a buffer real, near this core. Stretches come in order. */
  public synchronized void populate(MemorySegment stretch) {
    long begin = (stretch.address() - memory.address()) / Pages.GRAIN * Pages.GRAIN;
    long end = stretch.address() - memory.address() + stretch.byteSize();
    var _ = collapse(begin, end); // if huge pages are short, small ones are only slower
    if (!advise(begin, end, Pages.MADV_POPULATE_WRITE)) {
      throw Pages.refusal(stretch.byteSize());
    }
  }

  private static Optional<SharedSlab> create(long bytes) {
    return SharedFile.createSparse(Slab.roundUp(bytes, HUGE_PAGE)).map(SharedSlab::new);
  }

  private synchronized Reservation cut(long room, long stagger, long bytes) {
    long begin = used;
    used += room;
    users++;
    Runnable release =
        Resources.once(
            () -> {
              advise(begin, begin + room, Pages.MADV_REMOVE);
              release();
            });
    return new Reservation(
        this,
        new NativeBuffer(memory.asSlice(begin + stagger, bytes), release),
        new Location(++serials, file.handle(), memory.byteSize(), begin + stagger));
  }

  /** Other processes may keep the file mapped, so its last user empties it. */
  private synchronized void release() {
    if (--users == 0) {
      advise(0, memory.byteSize(), Pages.MADV_REMOVE);
      file.block().close();
      file.close();
    }
  }

  /** Linux makes a huge page only where there is a small one already. */
  private boolean collapse(long begin, long end) {
    long first = Math.max(collapsed, begin / HUGE_PAGE * HUGE_PAGE);
    for (long page = first; page < end; page += HUGE_PAGE) {
      advise(page, page + 1, Pages.MADV_POPULATE_WRITE);
      collapsed = page + HUGE_PAGE;
    }
    return first >= end || advise(first, collapsed, Pages.MADV_COLLAPSE);
  }

  private boolean advise(long begin, long end, int advice) {
    try {
      return Pages.madvise(memory.address() + begin, end - begin, advice);
    } finally {
      Reference.reachabilityFence(memory);
    }
  }

  private static boolean getsHugePages() {
    Optional<SharedSlab> probe = create(HUGE_PAGE);
    boolean huge = probe.filter(slab -> slab.collapse(0, HUGE_PAGE)).isPresent();
    probe.ifPresent(SharedSlab::release);
    return huge;
  }

  /**
   * Under such limits a slab, or the mapping of a neighbour's, could fail where private memory
   * would not.
   */
  private static boolean isUnlimited() {
    try {
      return Files.readAllLines(Path.of("/proc/self/limits")).stream()
              .filter(line -> line.matches("Max (file size|address space) +unlimited .*"))
              .count()
          == 2;
    } catch (IOException _) {
      return false;
    }
  }
}
