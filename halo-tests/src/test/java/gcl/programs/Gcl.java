package gcl.programs;

import static java.nio.charset.StandardCharsets.UTF_8;

import gcl.Processes;
import gcl.launch.Main;
import gcl.launch.command.Command;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;

/** Runs {@code gcl} for a test: as a user does, or more cheaply inside the test's JVM. */
public final class Gcl {
  public static final Path ROOT = Path.of(System.getProperty("tests.root"));
  public static final String SCRIPT = ROOT.resolve("bin/gcl").toString();

  /** How a run ended, and what it printed. */
  public record Outcome(int status, String out, String err) {}

  private final ProcessBuilder builder;

  private Gcl(List<String> words) {
    builder = Processes.builder(words).directory(ROOT.toFile());

    builder.environment().put("GCL_NO_BUILD", "1"); // Maven is at work on the jars already
    builder.environment().put("XDG_CACHE_HOME", ROOT.resolve("halo-tests/target/cache").toString());
    builder.environment().put("GCL_OPTIONS", "none"); // whatever the developer's link picks
  }

  /** Prepares {@code bin/gcl ARGS}, in the repository's root. */
  public static Gcl with(String... args) {
    var words = new ArrayList<>(List.of(SCRIPT));
    words.addAll(List.of(args));
    return new Gcl(words);
  }

  /** Prepares any command line, such as a launcher's that names {@link #SCRIPT}. */
  public static Gcl process(String... words) {
    return new Gcl(List.of(words));
  }

  public Gcl env(String name, String value) {
    builder.environment().put(name, value);
    return this;
  }

  /** Leaves the optimising compiler to the full suite, for runs that are over before it pays. */
  public Gcl brief() {
    return Boolean.getBoolean("tests.full")
        ? this
        : env("GCL_JAVA_FLAGS", "-XX:TieredStopAtLevel=1");
  }

  public Gcl in(Path folder) {
    builder.directory(folder.toFile());
    return this;
  }

  /** Runs the process to its end. */
  public Outcome run() {
    Processes.Exit exit = Processes.run(builder);
    return new Outcome(exit.status(), exit.out(), exit.err());
  }

  /** Runs {@code command} with these flags in this JVM, on threads. */
  public static Outcome inThisJvm(Command command, String... flags) {
    var words = new ArrayList<>(List.of(command.name().split(" ", -1)));
    words.addAll(List.of(flags));
    var out = new ByteArrayOutputStream();
    var err = new ByteArrayOutputStream();
    PrintStream realOut = System.out;
    PrintStream realErr = System.err;
    var properties = (Properties) System.getProperties().clone();
    try {
      System.setOut(new PrintStream(out, true, UTF_8));
      System.setErr(new PrintStream(err, true, UTF_8));
      int status = Main.run(List.of(command), words).code();
      return new Outcome(status, out.toString(UTF_8), err.toString(UTF_8));
    } finally {
      System.setOut(realOut);
      System.setErr(realErr);
      System.setProperties(properties);
    }
  }

  /** Skips the test if {@code program} is missing, or fails it under GCL_TESTS_REQUIRE_ALL=1. */
  public static void assumeInstalled(String program) {
    Processes.assumeInstalled(program);
  }
}
