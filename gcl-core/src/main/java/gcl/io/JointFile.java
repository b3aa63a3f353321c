package gcl.io;

import static java.nio.file.StandardOpenOption.READ;

import gcl.comm.Codec;
import gcl.comm.Communicator;
import gcl.group.Agreement;
import gcl.group.Group;
import gcl.io.cdf.Header;
import gcl.io.cdf.HeaderReader;
import gcl.transport.Rank;
import gcl.transport.Turn;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A file that every rank has open. Methods that throw {@link IOException} are local. */
final class JointFile implements AutoCloseable {
  private static final int USUAL_HEADER = 16 << 10;

  final Communicator comm;
  final Path path;
  final Verdict verdict;
  private final Rank self;
  private final Flusher flusher = new Flusher();
  private @Nullable FileChannel channel;

  /**
   * Checks that the ranks mean the same file, and does not open it yet. Collective.
   *
   * @param action completes "cannot ...", before the path
   */
  JointFile(Communicator comm, Path path, String action) {
    // From different working folders, one relative path would have each rank read another file.
    Path absolute = path.toAbsolutePath().normalize();
    Agreement.require(
        comm,
        List.of("a call to " + action + " " + absolute),
        "give all ranks the same path, an absolute one if their working folders differ");
    this.comm = comm;
    this.self = Group.selfOf(comm);
    this.path = path;
    this.verdict = new Verdict(comm, action + " " + path);
  }

  /** Returns whether rank 0 finds something at a path. Collective. */
  static boolean exists(Communicator comm, Path path) {
    // A file that cannot be looked at is for open() to report, not a reason to start afresh.
    return comm.any(comm.rank() == 0 && !Files.notExists(path));
  }

  /**
   * Returns what {@code opening} makes of a file, which the program then has to close. If that
   * fails, the file is closed. Collective.
   */
  static <T> T handTo(Communicator comm, Path path, String action, Function<JointFile, T> opening) {
    try (Turn _ = Group.selfOf(comm).enter()) {
      var file = new JointFile(comm, path, action);
      try {
        T opened = opening.apply(file);
        file.self.ledger().opened(file, "a file");
        return opened;
      } catch (RuntimeException e) {
        file.close();
        throw e;
      }
    }
  }

  /** Takes the rank's turn for a whole call, so that another thread cannot stop it half-way. */
  Turn enter() {
    return self.enter();
  }

  /** Opens a file that exists. Collective. */
  void open(Path actual, OpenOption... options) {
    verdict.onAll(
        () -> {
          requireRegular(actual);
          channel = FileChannel.open(actual, options);
        });
  }

  /** Opens the file for reading and returns its header. Collective. */
  Header openToRead() {
    open(path, READ);
    return header();
  }

  /** Has rank 0 read the header for all, so that they see one number of records. Collective. */
  Header header() {
    for (int length = USUAL_HEADER; ; length = Math.min(8 * length, Header.MOST_BYTES)) {
      int wanted = length;
      byte[] start = verdict.fromFirst(() -> start(wanted), new byte[0], Codec.BYTES);
      // A writer counts a record after it has written it, so the size is taken second.
      long size = start.length < wanted ? start.length : sizeOnFirst();
      var header = verdict.fromEach(() -> HeaderReader.read(start, size));
      if (header.isPresent()) {
        return header.get();
      }
    }
  }

  /** Refuses folders, and the likes of a pipe, whose opening could wait for ever. */
  static void requireRegular(Path path) throws IOException {
    var kind = Files.readAttributes(path, BasicFileAttributes.class);
    if (!kind.isRegularFile()) {
      throw new IllegalArgumentException(
          "it is %s; name an ordinary file"
              .formatted(kind.isDirectory() ? "a folder" : "a device or a pipe"));
    }
  }

  /** Returns the first bytes of the file, or all if it is shorter. */
  byte[] start(int length) throws IOException {
    ByteBuffer buffer = ByteBuffer.allocate(length);
    readSome(0, buffer);
    return Arrays.copyOf(buffer.array(), buffer.position());
  }

  void read(long position, MemorySegment into) throws IOException {
    ByteBuffer buffer = into.asByteBuffer();
    readSome(position, buffer);
    if (buffer.hasRemaining()) {
      throw new IllegalArgumentException(
          "it was cut short while it was open; let no other program change it");
    }
  }

  void write(long position, MemorySegment from) throws IOException {
    ByteBuffer buffer = from.asByteBuffer();
    while (buffer.hasRemaining()) {
      channel().write(buffer, position + buffer.position());
    }
    flusher.wrote(channel(), from.byteSize());
  }

  /** Returns once what this rank has written is on the disk, with the file's length. */
  void force() throws IOException {
    flusher.finish(channel());
  }

  void truncate(long bytes) throws IOException {
    channel().truncate(bytes);
  }

  /** Local. All that was written has been forced or given up, so a failure here loses nothing. */
  @Override
  public void close() {
    try (Turn _ = enter()) {
      self.ledger().closed(this);
      FileChannel open = channel;
      channel = null;
      if (open != null) {
        open.close();
      }
    } catch (IOException _) {
      // The descriptor is released all the same.
    }
  }

  void requireOpen() {
    channel();
  }

  private long sizeOnFirst() {
    return verdict.fromFirst(() -> channel().size(), 0L, Codec.LONG);
  }

  private void readSome(long position, ByteBuffer buffer) throws IOException {
    int got = 0;
    while (buffer.hasRemaining() && got >= 0) {
      got = channel().read(buffer, position + buffer.position());
    }
  }

  private FileChannel channel() {
    if (channel == null) {
      throw new IllegalStateException("it is closed; use it before closing it");
    }
    return channel;
  }
}
