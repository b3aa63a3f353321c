package gcl.internal.os;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.CopyOption;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * The right to write a path, which every output of the library and its programs takes. It is
 * refused if the path holds a file of another kind, or while another writer has it.
 *
 * <p>A new file grows as a draft beside the old one and then takes its name, so the path never
 * names half a file. A draft has a name that no other writer has, so that not even the survivor of
 * a killed job can write into it. Each writer first removes the drafts that earlier ones have left.
 */
public final class Destination implements AutoCloseable {
  /** Produces the bytes of a file. */
  public interface Source {
    /** Writes them all, and leaves the stream open. */
    void writeTo(OutputStream out) throws IOException;
  }

  private static final int MOST_LINKS = 40;

  /**
   * With 4 bytes to a character and a suffix, a name made from this many stays within 255 bytes.
   */
  private static final int LONGEST_STEM = 56;

  /** These name a descriptor of the process, which the shell may have led to an ordinary file. */
  private static final Pattern DESCRIPTOR =
      Pattern.compile("/dev/std(out|err)|/(dev|proc/[^/]+)/fd/\\d+");

  private final Path path;
  private final LockFile lock;
  private @Nullable Path draft;

  private Destination(Path path) throws IOException {
    this.path = path;
    this.lock = LockFile.take(folder(path), "." + uniqueStem() + ".lock");
  }

  /**
   * Takes the right to write a file of one kind, until it is closed.
   *
   * @throws IllegalArgumentException with a cause that calls the file "it"
   */
  public static Destination claim(Path path, FileKind kind) throws IOException {
    var destination = new Destination(target(path));
    try {
      requireReplaceable(destination.path, kind);
      destination.removeOldDrafts();
      return destination;
    } catch (IOException | RuntimeException | Error e) {
      destination.close();
      throw e;
    }
  }

  /**
   * Throws if {@link #write} would refuse the path for what is there now. It changes nothing, so
   * call it before a run that a bad path would waste.
   *
   * @param subject begins the message, as {@code --json=a.json} does
   */
  public static void check(Path path, FileKind kind, String subject) {
    try {
      if (!isStream(path)) {
        requireReplaceable(target(path), kind);
      }
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(subject + " cannot be written: " + e.getMessage(), e);
    } catch (IOException e) {
      throw new IllegalArgumentException(
          "%s cannot be written: %s; name another file".formatted(subject, e), e);
    }
  }

  /** Writes a whole file in the place of an older one of its kind, or to a pipe or a terminal. */
  public static void write(Path path, FileKind kind, Source source) {
    try {
      if (isStream(path)) {
        try (var out = new BufferedOutputStream(Files.newOutputStream(path, APPEND))) {
          source.writeTo(out);
        }
        return;
      }
      try (Destination destination = claim(path, kind)) {
        try (FileChannel file = FileChannel.open(destination.newDraft(), WRITE);
            var out = new BufferedOutputStream(Channels.newOutputStream(file), 1 << 16)) {
          source.writeTo(out);
          out.flush();
          file.force(false);
        }
        destination.publishDraft();
      }
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("cannot write " + path + ": " + e.getMessage(), e);
    } catch (IOException e) {
      throw new UncheckedIOException("cannot write " + path, e);
    }
  }

  /** Writes a text likewise. */
  public static void write(Path path, FileKind kind, String text) {
    write(path, kind, out -> out.write(text.getBytes(UTF_8)));
  }

  /** Refuses folders, and the likes of a pipe, whose opening could wait for ever. */
  public static void requireRegular(Path path) throws IOException {
    var kind = Files.readAttributes(path, BasicFileAttributes.class);
    if (!kind.isRegularFile()) {
      throw new IllegalArgumentException(
          "it is %s; name an ordinary file"
              .formatted(kind.isDirectory() ? "a folder" : "a device or a pipe"));
    }
  }

  /** Returns the size of the file that the path names, which is 0 if there is none yet. */
  public long oldBytes() throws IOException {
    return Files.notExists(path) ? 0 : Files.size(path);
  }

  /** Creates an empty draft with the old file's rights. There is one draft at a time. */
  public Path newDraft() throws IOException {
    String name = "%s%016x.part".formatted(uniqueStem(), ThreadLocalRandom.current().nextLong());
    Path created = Files.createFile(path.resolveSibling(name));
    draft = created;
    if (isPosix() && Files.exists(path)) {
      var rights = Files.getPosixFilePermissions(path);
      if (!rights.equals(Files.getPosixFilePermissions(created))) {
        Files.setPosixFilePermissions(created, rights);
      }
    }
    return created;
  }

  /** Puts the draft, which has been synced, in the place of any old file. */
  public void publishDraft() throws IOException {
    rename(draft(), path, ATOMIC_MOVE);
    draft = null;
  }

  /** Gives the draft, which has been synced, a free name beside the file, and returns that. */
  public Path keepDraftAsSuperseded() throws IOException {
    Path kept = supersede(draft());
    draft = null;
    return kept;
  }

  /** Returns whether the old file holds anything that publishing the draft would destroy. */
  public boolean differsFromDraft() throws IOException {
    return oldBytes() > 0 && Files.mismatch(path, draft()) >= 0;
  }

  /** Gives the old file a free name beside the path, and returns that. */
  public Path keepFileAsSuperseded() throws IOException {
    return supersede(path);
  }

  /** Removes the draft, if there is one. */
  public void discardDraft() {
    try {
      if (draft != null) {
        Files.deleteIfExists(draft);
      }
    } catch (IOException _) {
      // The failure that led here is the one to report, and the next writer removes the draft.
    }
    draft = null;
  }

  /** Discards the draft, and lets the next writer in. Call it once. */
  @Override
  public void close() {
    try (lock) {
      discardDraft();
    }
  }

  private static boolean isStream(Path path) throws IOException {
    return DESCRIPTOR.matcher(path.toAbsolutePath().normalize().toString()).matches()
        || (Files.exists(path) && Files.readAttributes(path, BasicFileAttributes.class).isOther());
  }

  /** Follows links, so that one into a scratch disk keeps sending the data there. */
  private static Path target(Path path) throws IOException {
    Path target = path.toAbsolutePath();
    for (int n = 0; n < MOST_LINKS && Files.isSymbolicLink(target); n++) {
      target = target.resolveSibling(Files.readSymbolicLink(target));
    }
    if (Files.exists(target, NOFOLLOW_LINKS)) {
      requireRegular(target);
    }
    if (!Files.isDirectory(folder(target))) {
      throw new IllegalArgumentException(
          "the folder %s does not exist; create it first".formatted(folder(target)));
    }
    if (!Files.isWritable(folder(target))) {
      throw new IllegalArgumentException(
          "the folder %s is write-protected; name a file in another".formatted(folder(target)));
    }
    return target;
  }

  private static void requireReplaceable(Path target, FileKind kind) throws IOException {
    FileKind found = FileKind.of(target);
    if (found != kind && found != FileKind.NOTHING) {
      throw new IllegalArgumentException(
          "it is %s, which %s never replaces; name another file, or delete that one first"
              .formatted(found, kind));
    }
    if (Files.exists(target) && !Files.isWritable(target)) {
      throw new IllegalArgumentException("it is write-protected; name another file");
    }
  }

  private void removeOldDrafts() throws IOException {
    Pattern drafts = Pattern.compile(Pattern.quote(uniqueStem()) + "[0-9a-f]{16}\\.part");
    try (DirectoryStream<Path> old =
        Files.newDirectoryStream(folder(path), each -> drafts.matcher(name(each)).matches())) {
      for (Path each : old) {
        Files.deleteIfExists(each);
      }
    }
  }

  /** Where locks do not reach from one host to another, a second job can remove the draft. */
  private Path draft() {
    Path own = Objects.requireNonNull(draft);
    if (!Files.exists(own)) {
      throw new IllegalArgumentException(
          "another job has begun to write the same file; give each job its own path");
    }
    return own;
  }

  /** Each path has its own series of such names, so that the lock on the path covers them too. */
  private Path supersede(Path file) throws IOException {
    String ending = name(path).endsWith(".nc") ? ".nc" : "";
    String stem = name(path).substring(0, name(path).length() - ending.length());
    boolean fits = stem.getBytes(UTF_8).length <= 4 * LONGEST_STEM;
    for (int n = 1; ; n++) {
      Path kept = path.resolveSibling((fits ? stem : uniqueStem()) + ".superseded-" + n + ending);
      try {
        if (!Files.exists(kept, NOFOLLOW_LINKS)) {
          return rename(file, kept);
        }
      } catch (FileAlreadyExistsException _) {
        // The next number may be free.
      }
    }
  }

  private Path rename(Path from, Path to, CopyOption... options) throws IOException {
    if (!isPosix()) { // Windows, which cannot open a folder
      return Files.move(from, to, options);
    }
    try (FileChannel folder = FileChannel.open(folder(path), READ)) {
      folder.force(true);
      Files.move(from, to, options);
      folder.force(true);
      return to;
    }
  }

  private boolean isPosix() {
    return Files.getFileAttributeView(path, PosixFileAttributeView.class) != null;
  }

  /** The checksum tells apart long names that begin alike. */
  private String uniqueStem() {
    String name = name(path);
    var crc = new CRC32C();
    crc.update(name.getBytes(UTF_8));
    int kept = Math.min(LONGEST_STEM, name.codePointCount(0, name.length()));
    return "%s.%08x".formatted(name.substring(0, name.offsetByCodePoints(0, kept)), crc.getValue());
  }

  private static String name(Path path) {
    return String.valueOf(path.getFileName());
  }

  private static Path folder(Path absolute) {
    return Objects.requireNonNullElse(absolute.getParent(), absolute);
  }
}
