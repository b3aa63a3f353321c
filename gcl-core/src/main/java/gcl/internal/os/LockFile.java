package gcl.internal.os;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A small file that one writer holds at a time, and that names its holder. It carries a lock of the
 * system, which ends with the process however that ends.
 *
 * <p>A process loses a POSIX lock when it closes any descriptor of the locked file. So the lock is
 * not on the data, which readers open, and a process never opens a lock file that it holds.
 */
public final class LockFile implements AutoCloseable {
  private static final Pattern HOLDER = Pattern.compile("process (\\d{1,18}) on (\\S+)");
  private static final int LONGEST_HOLDER = 512;

  /** The real paths of this process's lock files. */
  private static final Set<String> held = ConcurrentHashMap.newKeySet();

  private final Path path;
  private final FileChannel channel;
  private final String inode;

  private LockFile(Path path, FileChannel channel, String inode) {
    this.path = path;
    this.channel = channel;
    this.inode = inode;
  }

  /**
   * Takes the lock file of this name in a folder, with no wait.
   *
   * @throws IllegalArgumentException if another has it, with a cause that calls the data "it"
   */
  public static LockFile take(Path folder, String name) throws IOException {
    Path path = folder.toRealPath().resolve(name);
    if (!held.add(path.toString())) {
      throw new IllegalArgumentException(
          "it is being written by this process; close that writer first, or name another path");
    }
    Optional<LockFile> taken = Optional.empty();
    try {
      while (taken.isEmpty()) {
        taken = tryTake(path, create(path));
      }
      String self = "process %d on %s".formatted(ProcessHandle.current().pid(), HostName.get());
      taken.get().channel.truncate(0).write(ByteBuffer.wrap(self.getBytes(UTF_8)), 0);
      return taken.get();
    } catch (IOException | RuntimeException | Error e) {
      taken.ifPresentOrElse(LockFile::close, () -> held.remove(path.toString()));
      throw e;
    }
  }

  /** Removes the file. Call it once. */
  @Override
  public void close() {
    try (channel) {
      if (inode.equals(inode(path))) {
        Files.delete(path);
      }
    } catch (IOException _) {
      // The next writer takes over a file that nobody has locked.
    } finally {
      held.remove(path.toString());
    }
  }

  private static boolean create(Path path) throws IOException {
    try {
      Files.createFile(path);
      return true;
    } catch (FileAlreadyExistsException _) {
      return false;
    }
  }

  /** Returns nothing if the last holder has removed the file meanwhile. */
  private static Optional<LockFile> tryTake(Path path, boolean created) throws IOException {
    try {
      String inode = inode(path);
      FileChannel channel = FileChannel.open(path, READ, WRITE, NOFOLLOW_LINKS);
      boolean taken = false;
      try {
        lock(path, channel, created);
        taken = inode.equals(inode(path));
        return taken ? Optional.of(new LockFile(path, channel, inode)) : Optional.empty();
      } finally {
        if (!taken) {
          channel.close();
        }
      }
    } catch (NoSuchFileException _) {
      return Optional.empty();
    } catch (AccessDeniedException _) {
      throw perhapsHeld(path, "another user's job");
    }
  }

  private static void lock(Path path, FileChannel channel, boolean created) throws IOException {
    boolean locked;
    try {
      locked = channel.tryLock() != null;
    } catch (IOException _) {
      // Lustre without flock, and NFS without its daemon, have no locks. There the file belongs to
      // its creator, and only a process on the same host can tell that the creator has ended.
      if (!created && !hasEnded(holder(channel))) {
        throw perhapsHeld(path, holder(channel));
      }
      return;
    }
    if (!locked) {
      throw new IllegalArgumentException(
          "it is being written by %s; wait until that has ended, or name another path"
              .formatted(holder(channel)));
    }
  }

  private static String holder(FileChannel channel) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(LONGEST_HOLDER);
    channel.read(bytes, 0);
    String holder = UTF_8.decode(bytes.flip()).toString();
    return HOLDER.matcher(holder).matches() ? holder : "another job";
  }

  private static boolean hasEnded(String holder) {
    Matcher parts = HOLDER.matcher(holder);
    return parts.matches()
        && parts.group(2).equals(HostName.get())
        && ProcessHandle.of(Long.parseLong(parts.group(1))).isEmpty();
  }

  private static String inode(Path path) throws IOException {
    return String.valueOf(
        Files.readAttributes(path, BasicFileAttributes.class, NOFOLLOW_LINKS).fileKey());
  }

  private static IllegalArgumentException perhapsHeld(Path path, String holder) {
    return new IllegalArgumentException(
        "it may still be being written by %s; if that has ended, delete %s"
            .formatted(holder, path));
  }
}
