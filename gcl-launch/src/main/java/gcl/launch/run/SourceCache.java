package gcl.launch.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import gcl.comm.Codec;
import gcl.internal.os.IdleStrategy;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Lets the processes of a job compile a source file once. The first to come compiles it under a
 * lock and keeps the classes in the user's cache folder. The others take those if nothing that they
 * were made from has changed. A process that cannot use the folder compiles for itself.
 *
 * <p>The classes do not go through MPI, since the ranks of a job may run different programs, and a
 * program may start MPI itself.
 */
final class SourceCache {
  private record Entry(String fingerprint, CompiledSource compiled) {}

  private static final Codec<Entry> ENTRY = Codec.ofRecord(Entry.class);

  // Half a minute, after which the process that holds the lock is taken to be stopped.
  private static final Duration BETWEEN_LOOKS = Duration.ofMillis(200);
  private static final int MOST_LOOKS = 150;

  private final Path source;
  private final ClassPath classPath;
  private final ClassPath library = ClassPath.of(System.getProperty("jdk.module.path", ""));
  private final Path file;

  private SourceCache(Path source, ClassPath classPath) {
    this.source = source;
    this.classPath = classPath;
    String caches =
        Optional.ofNullable(System.getenv("XDG_CACHE_HOME"))
            .filter(folder -> folder.startsWith("/"))
            .orElse(System.getProperty("user.home") + "/.cache");
    String key = List.of(source.toAbsolutePath(), classPath, library, Runtime.version()).toString();
    file = Path.of(caches, "gcl", hash(key.getBytes(UTF_8)));
  }

  static CompiledSource compile(Path source, ClassPath classPath) {
    var cache = new SourceCache(source, classPath);
    return cache.kept().orElseGet(cache::compileOrAwait);
  }

  /** Those who have waited in vain, as for a source with a mistake, compile side by side. */
  private CompiledSource compileOrAwait() {
    try {
      Files.createDirectories(file.resolveSibling(""));
      try (FileChannel lock = FileChannel.open(Path.of(file + ".lock"), CREATE, READ, WRITE)) {
        if (lock.tryLock() != null) {
          return kept().orElseGet(this::compileAndKeep);
        }
        for (int looks = 0;
            looks < MOST_LOOKS && lock.tryLock(0, Long.MAX_VALUE, true) == null;
            looks++) {
          IdleStrategy.pause(BETWEEN_LOOKS);
        }
      }
    } catch (IOException _) {
      // The folder is read-only, or its file system has no locks.
    }
    return kept().orElseGet(() -> SourceFile.compile(source, classPath));
  }

  private CompiledSource compileAndKeep() {
    Instant began = Instant.now();
    CompiledSource compiled = SourceFile.compile(source, classPath);
    try {
      List<Path> inputs = inputs(compiled);
      var entry = new Entry(fingerprint(inputs), compiled);
      for (Path input : inputs) {
        if (Files.getLastModifiedTime(input).toInstant().isAfter(began)) {
          return compiled; // which may be of the file as it was before
        }
      }
      Path draft = Path.of(file + ".draft");
      try (var out = new DataOutputStream(Files.newOutputStream(draft))) {
        ENTRY.write(entry, out);
      }
      Files.move(draft, file, ATOMIC_MOVE);
    } catch (IOException _) {
      // The next process compiles again.
    }
    return compiled;
  }

  private Optional<CompiledSource> kept() {
    try {
      Entry entry =
          ENTRY.read(new DataInputStream(new ByteArrayInputStream(Files.readAllBytes(file))));
      boolean isCurrent = entry.fingerprint.equals(fingerprint(inputs(entry.compiled)));
      return isCurrent ? Optional.of(entry.compiled) : Optional.empty();
    } catch (IOException | RuntimeException _) {
      return Optional.empty(); // there is none, it is damaged, or one of its inputs is gone
    }
  }

  /** A new file beside the source can change what a name in it means, so their names count too. */
  private String fingerprint(List<Path> inputs) throws IOException {
    var facts = new StringJoiner("\n");
    try (Stream<Path> beside = Files.list(source.toAbsolutePath().resolveSibling(""))) {
      beside
          .map(Path::toString)
          .filter(name -> name.endsWith(".java"))
          .sorted()
          .forEach(facts::add);
    }
    for (Path input : inputs) {
      facts.add(
          input.toString().endsWith(".jar")
              ? input + " " + Files.size(input) + " " + Files.getLastModifiedTime(input)
              : input + " " + hash(Files.readAllBytes(input)));
    }
    return hash(facts.toString().getBytes(UTF_8));
  }

  /** Returns the sources, the jars, and the class files in folders that the program refers to. */
  private List<Path> inputs(CompiledSource compiled) {
    Stream<Path> jars = Stream.concat(classPath.entries().stream(), library.entries().stream());
    List<String> used = compiled.classesReferredTo();
    Stream<Path> classFiles =
        classPath.entries().stream()
            .filter(Files::isDirectory)
            .flatMap(folder -> used.stream().map(name -> folder.resolve(name + ".class")));
    return Stream.concat(
            compiled.sources().stream().map(Path::of),
            Stream.concat(jars, classFiles).filter(Files::isRegularFile))
        .toList();
  }

  private static String hash(byte[] bytes) {
    return UUID.nameUUIDFromBytes(bytes).toString();
  }
}
