package gcl.programs.mpi;

import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.fail;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.Strictness;
import gcl.internal.job.Start.Membership;
import gcl.internal.runtime.Jobs;
import gcl.internal.settings.Setting;
import gcl.internal.settings.Settings;
import gcl.internal.transport.threads.ThreadJob;
import gcl.programs.Gcl;
import gcl.programs.Gcl.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProfilingTest {
  private static final String MAIN = Profiled.class.getName();
  private static final Gson STRICT = new GsonBuilder().setStrictness(Strictness.STRICT).create();

  record Trace(List<Event> traceEvents) {}

  record Event(
      String ph, String name, int pid, int tid, double ts, double dur, Map<String, String> args) {
    double end() {
      return ts + dur;
    }
  }

  @TempDir Path folder;

  @Test
  void threadsWriteOneTrace() throws IOException {
    Jobs.onThreads(3, tracingTo(trace()), Profiled::solve);
    assertSound(3);
  }

  /** A time namespace puts the late rank's clock a day ahead, as another host's may be. */
  @Test
  void processesWithClocksApartGiveASummaryAndOneTrace() throws IOException {
    Gcl.assumeInstalled("unshare");
    var ahead = new ArrayList<>(List.of("unshare", "--time", "--monotonic=86400", "--fork"));
    if (!System.getProperty("user.name").equals("root")) {
      ahead.addAll(List.of("--user", "--map-current-user"));
    }
    Outcome trial = Gcl.process("sh", "-c", String.join(" ", ahead) + " true").run();
    Mpi.assume(trial.status() == 0, "there are no time namespaces: " + trial.err());
    var second = new ArrayList<>(List.of("join", ":", "-n", "1"));
    second.addAll(ahead);
    second.addAll(Mpi.OPEN_MPI.java(MAIN));
    Outcome outcome =
        Mpi.OPEN_MPI
            .launch(1, MAIN, second.toArray(String[]::new))
            .env("GCL_SUMMARY", "on")
            .env("GCL_TRACE", trace().toString())
            .run();
    assertThat(outcome.status()).as("%s", outcome).isZero();
    assertThat(outcome.err())
        .containsOnlyOnce("the exchange of \"u\": 3 steps on 2 ranks; the others wait for rank 1")
        .contains("barrier: ", "wrote the trace to " + trace());
    assertSound(2);
  }

  @Test
  void aFileThatCannotBeWrittenIsRefusedBeforeTheSolverRuns() {
    Settings settings = tracingTo(folder.resolve("missing/trace.json"));
    assertThatThrownBy(() -> Jobs.onThreads(1, settings, _ -> fail("the solver ran")))
        .hasCauseInstanceOf(IllegalArgumentException.class)
        .hasMessageContainingAll("GCL_TRACE", "missing/trace.json", "cannot be written");
  }

  @Test
  void ranksThatJoinByThemselvesAllHearOfThatFileAndLeave() {
    Settings settings = tracingTo(folder.resolve("missing/trace.json"));
    var left = new AtomicInteger();
    ThreadJob.run(
        3,
        Settings.DEFAULTS,
        transport ->
            assertThatThrownBy(() -> new Membership(transport, settings, left::incrementAndGet))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("cannot be written"));
    assertThat(left).hasValue(3);
  }

  @Test
  void anEarlyReturnIsStillFoundOut() {
    assertThatThrownBy(
            () ->
                Jobs.onThreads(
                    2,
                    tracingTo(trace()),
                    comm -> {
                      if (comm.rank() == 0) {
                        comm.barrier();
                      }
                    }))
        .hasMessageContaining("rank 1 has returned");
  }

  @Test
  void aRuntimeNeedsNoJfr() {
    Outcome outcome = alone("--limit-modules=java.base").env("GCL_SUMMARY", "on").run();
    assertThat(outcome.status()).as("%s", outcome).isZero();
    assertThat(outcome.err()).contains("the exchange of \"u\": 3 steps on 1 rank");
  }

  @Test
  void withNoRecordingJfrIsNotLoaded() {
    Outcome outcome = alone("-Xlog:class+load").run();
    assertThat(outcome.out().lines().filter(line -> line.contains("] jdk.jfr.")))
        .singleElement()
        .asString()
        .contains("jdk.jfr.FlightRecorder ");
  }

  private static Gcl alone(String flag) {
    var words = new ArrayList<>(Mpi.OPEN_MPI.java(MAIN));
    words.add(1, flag);
    return Gcl.process(words.toArray(String[]::new)).env("GCL_RANKS", "1");
  }

  private Path trace() {
    return folder.resolve("trace.json");
  }

  private static Settings tracingTo(Path file) {
    return Settings.DEFAULTS.with(Setting.TRACE, file.toString(), "GCL_TRACE");
  }

  private void assertSound(int ranks) throws IOException {
    List<Event> events = STRICT.fromJson(Files.readString(trace()), Trace.class).traceEvents();
    assertThat(named(events, "process_name")).hasSize(ranks);
    assertThat(named(events, "thread_name"))
        .filteredOn(track -> track.args().get("name").contains(Profiled.AWKWARD_NAME))
        .hasSize(ranks);
    assertThat(named(events, "barrier")).isNotEmpty();
    List<Event> steps = named(events, "step");
    assertThat(steps).hasSize(2 * Profiled.STEPS * ranks);
    assertThat(named(events, "unpack")).isNotEmpty();

    // Perfetto draws only spans that nest within their track.
    for (String phase : List.of("pack", "send", "wait", "unpack")) {
      for (Event span : named(events, phase)) {
        assertThat(steps)
            .anyMatch(s -> s.tid == span.tid && s.ts <= span.ts && span.end() <= s.end() + 1e-4);
      }
    }

    // All ranks are neighbours, so a step ends on each only after it has begun on all.
    double slack = uncertainMicros(events);
    for (List<Event> same : steps.stream().collect(groupingBy(s -> s.args.get("step"))).values()) {
      for (Event one : same) {
        double lastEnd =
            same.stream().filter(s -> s.pid == one.pid).mapToDouble(Event::end).max().orElseThrow();
        assertThat(same).allMatch(other -> other.ts <= lastEnd + slack);
      }
    }
  }

  private static double uncertainMicros(List<Event> events) {
    return named(events, "process_labels").stream()
            .mapToLong(event -> Long.parseLong(event.args.get("labels").split(" ", -1)[3]))
            .max()
            .orElseThrow()
        / 1e3;
  }

  private static List<Event> named(List<Event> events, String name) {
    return events.stream().filter(event -> event.name.equals(name)).toList();
  }
}
