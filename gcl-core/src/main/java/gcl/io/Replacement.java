package gcl.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import gcl.comm.Codec;
import gcl.error.FileException;
import gcl.io.cdf.PartialCrc;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;

/**
 * Puts a new file in the place of an old one, so that the path always names a whole file.
 *
 * <p>The new one grows as a draft beside the old, under a name that no other writer has: neither a
 * second job nor the survivor of a killed one can write into it. Each writer first removes the
 * drafts that earlier ones have left.
 */
final class Replacement {
  private static final int MOST_LINKS = 40;

  /** With 4 bytes to a character and the suffix, a draft's name stays within 255 bytes. */
  private static final int LONGEST_STEM = 56;

  private Replacement() {}

  /**
   * Opens {@code file} as a draft, has {@code filling} write it, and gives it its name. It stays
   * open. Collective.
   *
   * @param filling fails, if it does, through the file's verdict
   */
  static void replace(JointFile file, Runnable filling) {
    Verdict verdict = file.verdict;
    String name = verdict.fromFirst(() -> draft(target(file.path)).toString(), "", Codec.STRING);
    Path draft = file.path.getFileSystem().getPath(name);
    try {
      file.open(draft, READ, WRITE);
      filling.run();
      verdict.onAll(file::force);
      verdict.onFirst(() -> publish(draft, target(file.path)));
    } catch (IllegalArgumentException | IllegalStateException | FileException e) {
      file.close();
      discard(file, draft);
      file.comm.barrier(); // or a rank's exception could end the job before the draft is gone
      throw e;
    } catch (RuntimeException e) {
      discard(file, draft);
      throw e;
    }
  }

  /** Follows links, so that one into a scratch disk keeps sending the data there. */
  private static Path target(Path path) throws IOException {
    Path target = path.toAbsolutePath();
    for (int n = 0; n < MOST_LINKS && Files.isSymbolicLink(target); n++) {
      target = target.resolveSibling(Files.readSymbolicLink(target));
    }
    if (Files.exists(target) || Files.isSymbolicLink(target)) {
      JointFile.requireRegular(target);
    }
    if (!Files.isDirectory(folder(target))) {
      throw new IllegalArgumentException(
          "the folder %s does not exist; create it first".formatted(folder(target)));
    }
    return target;
  }

  private static Path draft(Path target) throws IOException {
    String name = String.valueOf(target.getFileName());
    int kept = Math.min(LONGEST_STEM, name.codePointCount(0, name.length()));
    String stem =
        "%s.%08x"
            .formatted(
                name.substring(0, name.offsetByCodePoints(0, kept)),
                PartialCrc.of(name.getBytes(UTF_8)));
    Pattern drafts = Pattern.compile(Pattern.quote(stem) + "[0-9a-f]{16}\\.part");
    try (DirectoryStream<Path> litter =
        Files.newDirectoryStream(
            folder(target), each -> drafts.matcher(String.valueOf(each.getFileName())).matches())) {
      for (Path each : litter) {
        Files.deleteIfExists(each);
      }
    }
    String own = "%s%016x.part".formatted(stem, ThreadLocalRandom.current().nextLong());
    return Files.createFile(target.resolveSibling(own));
  }

  private static void publish(Path draft, Path target) throws IOException {
    if (!Files.exists(draft)) {
      throw new IllegalArgumentException(
          "another job has begun to write the same file; give each job its own path");
    }
    var rights = Files.getFileAttributeView(draft, PosixFileAttributeView.class);
    if (rights != null && Files.exists(target)) {
      var old = Files.getPosixFilePermissions(target);
      if (!old.equals(rights.readAttributes().permissions())) {
        rights.setPermissions(old);
      }
    }
    if (rights == null) { // Windows, which cannot open a folder
      Files.move(draft, target, ATOMIC_MOVE);
      return;
    }
    try (FileChannel folder = FileChannel.open(folder(target), READ)) {
      folder.force(true);
      Files.move(draft, target, ATOMIC_MOVE);
      folder.force(true);
    }
  }

  private static void discard(JointFile file, Path draft) {
    try {
      if (file.comm.rank() == 0) {
        Files.deleteIfExists(draft);
      }
    } catch (IOException _) {
      // The first failure is the one to report, and the next writer removes the draft.
    }
  }

  private static Path folder(Path absolute) {
    Path folder = absolute.getParent();
    return folder == null ? absolute : folder;
  }
}
