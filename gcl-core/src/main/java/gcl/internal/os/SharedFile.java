package gcl.internal.os;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.ref.Reference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/**
 * Memory that another process can attach: a mapped file that never has a name, so that nothing is
 * left however the processes end. The other one opens it as {@code /proc/PID/fd/N}.
 */
public final class SharedFile implements AutoCloseable {
  private static final int O_RDWR_CLOEXEC = 0x80002;
  private static final int O_DIRECTORY =
      System.getProperty("os.arch", "").matches("aarch64|ppc64le") ? 0x4000 : 0x10000;
  private static final int O_TMPFILE = 0x400000 | O_DIRECTORY;
  private static final int OWNER_ONLY = 0x180;
  private static final int MAP_SHARED = 0x1;
  private static final int MAP_POPULATE = 0x8000;
  private static final int MAP_FIXED = 0x10;
  private static final int MAP_NORESERVE = 0x4000;
  private static final int MFD_CLOEXEC = 0x1;
  private static final int EINTR = 4;
  private static final int FALLOCATE_TRIES = 8;

  private static final MethodHandle OPEN =
      Libc.function(
          "open",
          FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_INT, JAVA_INT),
          Linker.Option.firstVariadicArg(2));
  private static final MethodHandle FALLOCATE =
      Libc.function(
          "posix_fallocate", FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_LONG, JAVA_LONG));
  private static final MethodHandle CLOSE =
      Libc.function("close", FunctionDescriptor.ofVoid(JAVA_INT));

  /** A class of its own, so that the function is linked only where the C library has it. */
  private static final class Memfd {
    static final String NAME = "memfd_create";
    static final MethodHandle CREATE =
        Libc.function(NAME, FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_INT));
  }

  private final long handle;
  private final NativeBuffer block;
  private final Runnable closeDescriptor;

  private SharedFile(long handle, NativeBuffer block, Runnable closeDescriptor) {
    this.handle = handle;
    this.block = block;
    this.closeDescriptor = closeDescriptor;
  }

  /** Makes a zeroed file in {@code folder}; empty if there is no room, or no such folder. */
  public static Optional<SharedFile> create(Path folder, long bytes) {
    return of(
        Libc.AVAILABLE ? open(folder, O_RDWR_CLOEXEC | O_TMPFILE) : -1, bytes, 0, MAP_POPULATE);
  }

  /** Makes a file in no folder, whose pages become real when first written; empty if it cannot. */
  static Optional<SharedFile> createSparse(long bytes) {
    if (Libc.symbol(Libc.GLOBAL_SCOPE, Memfd.NAME) == 0) {
      return Optional.empty();
    }
    int descriptor;
    try (Arena arena = Arena.ofConfined()) {
      descriptor = (int) Memfd.CREATE.invokeExact(arena.allocateFrom("gcl-fields"), MFD_CLOEXEC);
    } catch (Throwable t) {
      throw Libc.failure(Memfd.NAME, t);
    }
    return of(descriptor, bytes, length(bytes) - 1, 0);
  }

  /** Gives a new file its length, takes its pages from {@code firstReserved} on, and maps it. */
  private static Optional<SharedFile> of(
      int descriptor, long bytes, long firstReserved, int flags) {
    if (descriptor < 0) {
      return Optional.empty();
    }
    Runnable close = Resources.once(() -> close(descriptor));
    Optional<Integer> stamp =
        reserve(descriptor, firstReserved, length(bytes))
            ? stamp(own(descriptor), bytes)
            : Optional.empty();
    Optional<SharedFile> file =
        stamp
            .map(found -> (long) found << Integer.SIZE | descriptor)
            .flatMap(
                id ->
                    map(descriptor, bytes, flags, close)
                        .map(block -> new SharedFile(id, block, close)));
    if (file.isEmpty()) {
      close.run();
    }
    return file;
  }

  /**
   * Maps the file that process {@code pid} holds open; empty if it cannot be reached. Its pages are
   * mapped as they are touched, or a host's page tables would grow with the square of its ranks.
   */
  public static Optional<NativeBuffer> attach(long pid, long handle, long bytes) {
    Path theirs = Path.of("/proc/" + pid + "/fd/" + (int) handle);
    Optional<Integer> expected = Optional.of((int) (handle >> Integer.SIZE));
    // The number may mean another file by now, or this /proc may show another namespace's process.
    int descriptor = stamp(theirs, bytes).equals(expected) ? open(theirs, O_RDWR_CLOEXEC) : -1;
    if (descriptor < 0) {
      return Optional.empty();
    }
    try {
      return stamp(own(descriptor), bytes).equals(expected)
          ? map(descriptor, bytes, 0, () -> {})
          : Optional.empty();
    } finally {
      close(descriptor);
    }
  }

  /** Returns this process's view of the memory, which outlives {@link #close}. */
  public NativeBuffer block() {
    return block;
  }

  /** Returns what another process needs to {@link #attach} the memory. */
  public long handle() {
    return handle;
  }

  /** Makes the handle invalid. Those who have attached keep the memory. */
  @Override
  public void close() {
    closeDescriptor.run();
  }

  /** Tells a nameless file of the right length from all others. */
  private static Optional<Integer> stamp(Path file, long bytes) {
    try {
      Map<String, Object> facts = Files.readAttributes(file, "unix:fileKey,nlink,size");
      boolean plausible =
          Integer.valueOf(0).equals(facts.get("nlink"))
              && Long.valueOf(length(bytes)).equals(facts.get("size"));
      return plausible
          ? Optional.of(String.valueOf(facts.get("fileKey")).hashCode()) // device and inode
          : Optional.empty();
    } catch (IOException _) {
      return Optional.empty();
    }
  }

  /** Closing lays private pages over the shared ones, which frees these with no collection. */
  @SuppressWarnings("restricted")
  private static Optional<NativeBuffer> map(
      int descriptor, long bytes, int flags, Runnable whenUnreachable) {
    long length = length(bytes);
    // A huge page of the file is mapped whole only at a multiple of its size.
    long alignment = length < Slab.USUAL_HUGE_PAGE ? 1 : Slab.USUAL_HUGE_PAGE;
    long room = length + alignment - 1;
    long start = Pages.mmap(0, room, Pages.MAP_PRIVATE_ANONYMOUS | MAP_NORESERVE, -1);
    if (start == -1) {
      return Optional.empty();
    }
    long address = Slab.roundUp(start, alignment);
    if (Pages.mmap(address, length, MAP_SHARED | MAP_FIXED | flags, descriptor) == -1) {
      Pages.munmap(start, room);
      return Optional.empty();
    }
    MemorySegment segment =
        MemorySegment.ofAddress(address)
            .reinterpret(
                bytes,
                Arena.ofAuto(),
                _ -> {
                  Pages.munmap(start, room);
                  whenUnreachable.run();
                });
    Runnable release =
        Resources.once(
            () -> {
              try {
                Pages.mmap(
                    address, length, Pages.MAP_PRIVATE_ANONYMOUS | MAP_FIXED | MAP_NORESERVE, -1);
              } finally {
                Reference.reachabilityFence(segment);
              }
            });
    return Optional.of(new NativeBuffer(segment, release));
  }

  private static long length(long bytes) {
    return Math.max(bytes, 1);
  }

  private static Path own(int descriptor) {
    return Path.of("/proc/self/fd/" + descriptor);
  }

  /** Takes pages now. One that is left would raise SIGBUS if its folder filled up later. */
  private static boolean reserve(int descriptor, long begin, long end) {
    try {
      int error = EINTR;
      for (int tries = 0; error == EINTR && tries < FALLOCATE_TRIES; tries++) {
        error = (int) FALLOCATE.invokeExact(descriptor, begin, end - begin);
      }
      return error == 0;
    } catch (Throwable t) {
      throw Libc.failure("posix_fallocate", t);
    }
  }

  private static int open(Path path, int flags) {
    try (Arena arena = Arena.ofConfined()) {
      return (int) OPEN.invokeExact(arena.allocateFrom(path.toString()), flags, OWNER_ONLY);
    } catch (Throwable t) {
      throw Libc.failure("open", t);
    }
  }

  private static void close(int descriptor) {
    try {
      CLOSE.invokeExact(descriptor);
    } catch (Throwable t) {
      throw Libc.failure("close", t);
    }
  }
}
