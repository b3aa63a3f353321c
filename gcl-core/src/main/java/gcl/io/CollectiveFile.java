package gcl.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import gcl.comm.Codec;
import gcl.comm.Communicator;
import gcl.error.FileException;
import gcl.internal.netcdf.ByteSource;
import gcl.internal.netcdf.ClassicFile;
import gcl.internal.netcdf.Header;
import gcl.internal.netcdf.HeaderReader;
import gcl.internal.netcdf.Netcdf4Provider;
import gcl.internal.netcdf.NetcdfFile;
import gcl.internal.netcdf.Variable;
import gcl.internal.os.Destination;
import gcl.internal.os.FileKind;
import gcl.internal.runtime.Agreement;
import gcl.internal.runtime.GroupCommunicator;
import gcl.internal.runtime.RankContext;
import gcl.internal.spi.RankLock;
import gcl.io.CollectiveErrors.Step;
import gcl.io.CollectiveErrors.Task;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A file that the ranks use together. Methods that throw {@link IOException} are local. */
final class CollectiveFile implements ByteSource, AutoCloseable {
  private static final int USUAL_HEADER = 16 << 10;

  /**
   * Every public collective call of this package is made under this name. A file has no state of
   * failure of its own: a call that is cut short makes its communicator fail.
   */
  private static final String CALL = "a method of a file";

  final GroupCommunicator comm;
  final Path path;
  final CollectiveErrors errors;
  private final RankContext self;
  private final Flusher flusher = new Flusher();
  private boolean isOpen;

  /** Of a new file, only the ranks that write it have one. */
  private @Nullable FileChannel channel;

  // Made by the first call that needs them.
  private @Nullable Communicator messages;
  private @Nullable Aggregators readers;
  private @Nullable Aggregators writers;

  /** Rank 0 holds it for all, from the claim until the file is closed. */
  private @Nullable Destination destination;

  /**
   * Checks that the ranks mean the same file, and does not open it yet. Collective.
   *
   * @param action completes "cannot ...", before the path
   */
  private CollectiveFile(Communicator comm, Path path, String action) {
    // From different working folders, one relative path would have each rank read another file.
    Path absolute = path.toAbsolutePath().normalize();
    Agreement.require(
        comm,
        List.of("a call to " + action + " " + absolute),
        "give all ranks the same path, an absolute one if their working folders differ");
    this.comm = GroupCommunicator.of(comm);
    this.self = this.comm.context();
    this.path = path;
    this.errors = new CollectiveErrors(comm, action + " " + path);
  }

  /** Returns whether rank 0 finds something at a path. Collective. */
  static boolean exists(Communicator comm, Path path) {
    // A file that cannot be looked at is for open() to report, not a reason to start afresh.
    return GroupCommunicator.of(comm)
        .collective(CALL, () -> comm.any(comm.rank() == 0 && !Files.notExists(path)));
  }

  /**
   * Returns what {@code opening} makes of a file, which the program then has to close. If that
   * fails, the file is closed. Collective.
   */
  static <T> T handTo(
      Communicator comm, Path path, String action, Function<CollectiveFile, T> opening) {
    return GroupCommunicator.of(comm)
        .collective(
            CALL,
            () -> {
              var file = new CollectiveFile(comm, path, action);
              try {
                T opened = opening.apply(file);
                file.self.leakTracker().opened(file, "a file");
                return opened;
              } catch (RuntimeException | Error e) {
                file.close();
                throw e;
              }
            });
  }

  /** Has {@code work} use a file, and closes that. Collective. */
  static void use(Communicator comm, Path path, String action, Consumer<CollectiveFile> work) {
    GroupCommunicator.of(comm)
        .runCollective(
            CALL,
            () -> {
              try (var file = new CollectiveFile(comm, path, action)) {
                work.accept(file);
              }
              comm.barrier(); // so that the lock is gone when any rank returns
            });
  }

  /** Makes one collective call on a file that has been handed to the program. */
  <T> T call(Supplier<T> work) {
    return comm.collective(CALL, work);
  }

  /** Makes such a call that has no result. */
  void run(Runnable work) {
    comm.runCollective(CALL, work);
  }

  /** Returns a communicator for the file's own messages. Collective the first time. */
  Communicator messages() {
    if (messages == null) {
      messages = comm.duplicate();
      self.leakTracker().closed(messages); // as it is the file that a program must close
    }
    return messages;
  }

  /** Collective the first time. */
  Aggregators readers() {
    if (readers == null) {
      readers = Aggregators.forReading(comm);
    }
    return readers;
  }

  /** Collective the first time. */
  Aggregators writers() {
    if (writers == null) {
      writers = Aggregators.forWriting(comm);
    }
    return writers;
  }

  /**
   * Takes the right to write the path, until the file is closed or the job ends. Collective.
   *
   * @return whether the path has a file of this kind already
   */
  boolean claim(FileKind kind) {
    long oldBytes =
        errors.fromFirst(
            () -> {
              destination = Destination.claim(path, kind);
              self.leakTracker().releaseAtEnd(this, this::release);
              return destination().oldBytes();
            },
            0L,
            Codec.LONG);
    return oldBytes > 0;
  }

  /** Returns what {@link #claim} has taken, on rank 0. */
  Destination destination() {
    return Objects.requireNonNull(destination);
  }

  /** Has rank 0 create a draft beside a file that has been claimed. Collective. */
  Path newDraft() {
    String name = errors.fromFirst(() -> destination().newDraft().toString(), "", Codec.STRING);
    return path.getFileSystem().getPath(name);
  }

  /**
   * Opens a file that has been claimed as a draft, has {@code filling} write it, and gives it its
   * name. It stays open. Collective.
   *
   * @param filling fails, if it does, through {@link #errors}
   * @param beforeRenaming is done by rank 0, once the draft is whole
   */
  void replace(Runnable filling, Step beforeRenaming) {
    try {
      open(writers().of(comm.rank()) == comm.rank(), newDraft(), READ, WRITE);
      filling.run();
      errors.onAll(this::force);
      errors.onFirst(
          () -> {
            beforeRenaming.run();
            destination().publishDraft();
          });
    } catch (IllegalArgumentException | IllegalStateException | FileException e) {
      close();
      comm.barrier(); // or a rank's exception could end the job before the draft is gone
      throw e;
    }
  }

  /**
   * Opens a file that has been claimed, to write more of it, and returns its header. Collective.
   */
  Header openToExtend() {
    // A rank that found a copy on its host's own disk would write its cells there.
    Path draft = newDraft();
    errors.onAll(() -> Destination.requireRegular(draft));
    errors.onFirst(() -> destination().discardDraft());
    open(path, READ, WRITE);
    return header();
  }

  /** Opens a file that exists. Collective. */
  private void open(Path actual, OpenOption... options) {
    open(/* here= */ true, actual, options);
  }

  private void open(boolean here, Path actual, OpenOption... options) {
    errors.onAll(
        () -> {
          if (here) {
            Destination.requireRegular(actual);
            channel = FileChannel.open(actual, options);
          }
        });
    isOpen = true;
  }

  /** Opens a classic file for reading and returns its header. Collective. */
  Header openToRead() {
    open(path, READ);
    return header();
  }

  /** Opens a file of no known format for reading. Collective. */
  void openAnyBytes() {
    open(path, READ);
    byte[] start = errors.fromFirst(() -> start(USUAL_HEADER), new byte[0], Codec.BYTES);
    errors.onAll(() -> requireSameBytes(start, 0, start.length));
  }

  /** Opens a NetCDF file of any format for reading. Collective. */
  NetcdfFile openAnyFormat() {
    open(path, READ);
    byte[] start = errors.fromFirst(() -> start(USUAL_HEADER), new byte[0], Codec.BYTES);
    if (!new String(start, ISO_8859_1).startsWith(Netcdf4Provider.MAGIC)) {
      return new ClassicFile(header(), this);
    }
    errors.onAll(() -> requireSameBytes(start, 0, start.length));
    // Rank 0 goes first, so that a damaged file costs the time and memory of one rank.
    Task<NetcdfFile> opening = () -> Netcdf4Provider.find().open(this, size());
    List<NetcdfFile> first = new ArrayList<>();
    errors.onFirst(() -> first.add(opening.call()));
    return errors.fromEach(first.isEmpty() ? opening : first::getFirst);
  }

  /** Has rank 0 read the header for all, so that they see one number of records. Collective. */
  private Header header() {
    for (int length = USUAL_HEADER; ; length = Math.min(8 * length, Header.MOST_BYTES)) {
      int wanted = length;
      byte[] start = errors.fromFirst(() -> start(wanted), new byte[0], Codec.BYTES);
      // A writer counts a record after it has written it, so the size is taken second.
      long size =
          start.length < wanted ? start.length : errors.fromFirst(() -> size(), 0L, Codec.LONG);
      var header = errors.fromEach(() -> HeaderReader.read(start, size));
      if (header.isPresent()) {
        errors.onAll(() -> requireSameFile(start, header.get()));
        return header.get();
      }
    }
  }

  /** Compares the headers but for the number of records, which may be growing. */
  private void requireSameFile(byte[] first, Header header) throws IOException {
    long data = header.variables().stream().mapToLong(Variable::begin).min().orElse(0);
    int from = Header.RECORDS_AT + Long.BYTES;
    requireSameBytes(first, from, Math.clamp(data, from, first.length));
  }

  private void requireSameBytes(byte[] first, int from, int to) throws IOException {
    byte[] own = Arrays.copyOf(start(to), to);
    if (!Arrays.equals(first, from, to, own, from, to)) {
      throw new IllegalArgumentException(
          "rank %d on %s finds another file there than rank 0; use a file system that all ranks share"
              .formatted(comm.rank(), comm.host()));
    }
  }

  long size() throws IOException {
    return channel().size();
  }

  /** Returns the first bytes of the file, or all if it is shorter. */
  byte[] start(int length) throws IOException {
    ByteBuffer buffer = ByteBuffer.allocate(length);
    readSome(0, buffer);
    return Arrays.copyOf(buffer.array(), buffer.position());
  }

  @Override
  public void read(long position, MemorySegment into) throws IOException {
    ByteBuffer buffer = into.asByteBuffer();
    readSome(position, buffer);
    if (buffer.hasRemaining()) {
      throw cutShort();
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
    requireOpen();
    if (channel != null) {
      flusher.finish(channel);
    }
  }

  void truncate(long bytes) throws IOException {
    channel().truncate(bytes);
  }

  /** Adds a range of this file to another, at that one's position. */
  void copy(long position, long bytes, FileChannel to) throws IOException {
    for (long done = 0; done < bytes; ) {
      long moved = channel().transferTo(position + done, bytes - done, to);
      if (moved == 0) {
        throw cutShort();
      }
      done += moved;
    }
  }

  /** Local. */
  @Override
  public void close() {
    try (RankLock _ = self.enter()) {
      self.leakTracker().closed(this);
      release();
      if (messages != null) {
        messages.close();
      }
    }
  }

  void requireOpen() {
    if (!isOpen) {
      throw new IllegalStateException("it is closed; use it before closing it");
    }
  }

  /** All that was written has been forced or given up, so a failure here loses nothing. */
  private void release() {
    try (Destination _ = destination;
        FileChannel _ = channel) {
      isOpen = false;
      destination = null;
      channel = null;
    } catch (IOException _) {
      // The descriptor is released all the same.
    }
  }

  private static IllegalArgumentException cutShort() {
    return new IllegalArgumentException(
        "it was cut short while it was open; let no other program change it");
  }

  private void readSome(long position, ByteBuffer buffer) throws IOException {
    int got = 0;
    while (buffer.hasRemaining() && got >= 0) {
      got = channel().read(buffer, position + buffer.position());
    }
  }

  private FileChannel channel() {
    requireOpen();
    return Objects.requireNonNull(channel);
  }
}
