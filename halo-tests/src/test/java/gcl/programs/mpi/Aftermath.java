package gcl.programs.mpi;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import gcl.error.RankFailedException;
import gcl.internal.os.Failure;
import gcl.programs.Eventually;
import gcl.programs.Gcl;
import gcl.programs.Gcl.Outcome;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;

/** Runs a job that fails, and checks that it leaves nothing behind. */
final class Aftermath {
  /** The job has a /dev/shm of its own, so that other jobs' files do not count. */
  private static final String IN_OWN_SHM =
      "mount -t tmpfs shm /dev/shm && { \"$@\"; s=$?; echo \"left [$(ls -A /dev/shm)]\"; exit $s; }";

  private Aftermath() {}

  /** Runs it in this JVM under these settings, and words the failure as {@code gcl} does. */
  static Outcome onThreads(Runnable job, Map<String, String> settings) {
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    var properties = (Properties) System.getProperties().clone();
    PrintStream realOut = System.out;
    PrintStream realErr = System.err;
    var out = new ByteArrayOutputStream();
    var err = new ByteArrayOutputStream();
    Failure failure;
    try {
      settings.forEach((name, value) -> System.setProperty("gcl." + name, value));
      System.setOut(new PrintStream(out, true, UTF_8));
      System.setErr(new PrintStream(err, true, UTF_8));
      failure = Failure.of(assertThrows(RankFailedException.class, job::run));
      failure.print();
    } finally {
      System.setOut(realOut);
      System.setErr(realErr);
      System.setProperties(properties);
    }
    expectNone(
        () ->
            Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> !before.contains(thread))
                .map(Thread::getName)
                .filter(name -> name.matches("(rank|courier|gcl)-.*"))
                .toList());
    return new Outcome(failure.status(), out.toString(UTF_8), err.toString(UTF_8));
  }

  /** Launches {@code main} under these settings. A process's memory and devices go with it. */
  static Outcome onMpi(
      Mpi mpi, int ranks, Class<?> main, String argument, Map<String, String> settings) {
    mpi.assumeInstalled();
    Namespaces.assumeAllowed();
    String mark = UUID.randomUUID().toString();
    List<String> launcher = List.of("sh", "-c", IN_OWN_SHM, "sh", mpi.launcher, "-n", ranks + "");
    Gcl job = mpi.prepare(Namespaces.inOwn(launcher, mpi.java(main.getName(), argument, mark)));
    settings.forEach(
        (name, value) -> job.env("GCL_" + name.toUpperCase(Locale.ROOT).replace('-', '_'), value));
    Outcome outcome = job.run();
    assertThat(outcome.out()).as("%s", outcome).contains("left []");
    expectNone(() -> ProcessHandle.allProcesses().filter(p -> bears(p, mark)).toList());
    return outcome;
  }

  private static boolean bears(ProcessHandle process, String mark) {
    try { // the JDK's own view ends at 4 KiB, in the middle of the class path
      return Files.readString(Path.of("/proc", process.pid() + "", "cmdline"), ISO_8859_1)
          .contains(mark);
    } catch (IOException _) {
      return false; // it has ended
    }
  }

  private static void expectNone(Supplier<List<?>> leftovers) {
    List<?> left = Eventually.read(leftovers::get, List::isEmpty);
    assertThat(left).isEmpty();
  }
}
