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
import java.util.concurrent.atomic.AtomicBoolean;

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
  private static final int MAP_FIXED_NORESERVE = 0x4010;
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

  private final int descriptor;
  private final long handle;
  private final NativeBuffer block;
  private boolean closed;

  private SharedFile(int descriptor, long handle, NativeBuffer block) {
    this.descriptor = descriptor;
    this.handle = handle;
    this.block = block;
  }

  /** Makes a zeroed file in {@code folder}; empty if there is no room, or no such folder. */
  public static Optional<SharedFile> create(Path folder, long bytes) {
    int descriptor = Libc.AVAILABLE ? open(folder, O_RDWR_CLOEXEC | O_TMPFILE) : -1;
    if (descriptor < 0) {
      return Optional.empty();
    }
    Optional<Integer> stamp =
        reserve(descriptor, length(bytes)) ? stamp(own(descriptor), bytes) : Optional.empty();
    Optional<SharedFile> file =
        stamp
            .map(found -> (long) found << Integer.SIZE | descriptor)
            .flatMap(
                id ->
                    map(descriptor, bytes, MAP_POPULATE)
                        .map(b -> new SharedFile(descriptor, id, b)));
    if (file.isEmpty()) {
      close(descriptor);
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
          ? map(descriptor, bytes, 0)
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
    if (!closed) {
      closed = true;
      close(descriptor);
    }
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
  private static Optional<NativeBuffer> map(int descriptor, long bytes, int flags) {
    long length = length(bytes);
    long address = Pages.mmap(0, length, MAP_SHARED | flags, descriptor);
    if (address == -1) {
      return Optional.empty();
    }
    MemorySegment segment =
        MemorySegment.ofAddress(address)
            .reinterpret(bytes, Arena.ofAuto(), _ -> Pages.munmap(address, length));
    var released = new AtomicBoolean();
    Runnable release =
        () -> {
          try {
            if (released.compareAndSet(false, true)) {
              Pages.mmap(address, length, Pages.MAP_PRIVATE_ANONYMOUS | MAP_FIXED_NORESERVE, -1);
            }
          } finally {
            Reference.reachabilityFence(segment);
          }
        };
    return Optional.of(new NativeBuffer(segment, release));
  }

  private static long length(long bytes) {
    return Math.max(bytes, 1);
  }

  private static Path own(int descriptor) {
    return Path.of("/proc/self/fd/" + descriptor);
  }

  /** Takes every page now. A sparse file would raise SIGBUS when the folder fills up later. */
  private static boolean reserve(int descriptor, long length) {
    try {
      int error = EINTR;
      for (int tries = 0; error == EINTR && tries < FALLOCATE_TRIES; tries++) {
        error = (int) FALLOCATE.invokeExact(descriptor, 0L, length);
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
