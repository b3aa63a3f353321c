package gcl.programs.bench.halo;

import gcl.geometry.Axis;
import gcl.launch.start.ShellCommand;
import gcl.programs.bench.CBuilder;
import gcl.programs.bench.PacedJob;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

/** The C programs. Each checks its own ghosts, and fails if one is wrong. */
final class PeerPrograms {
  static final String BASELINE = "tuned C";
  static final String FLOOR = "floor";
  static final String DATATYPES = "MPI datatypes";
  static final String PETSC = "PETSc DMDA";

  /** A guess at the baseline's pace, on the fast side, from which its number of steps follows. */
  private static final double GHOST_BYTES_PER_SECOND = 4e9;

  private static final List<String> OPTIMISE = List.of("-O3", "-march=native");

  private final CBuilder builder;
  private final Map<String, Path> programs = new LinkedHashMap<>();

  /** Builds the programs. Only PETSc's may be missing, with a notice. */
  PeerPrograms(CBuilder builder) throws IOException {
    this.builder = builder;
    builder.unpack(PacedJob.class, "paced.h");
    builder.unpack(PeerPrograms.class, "harness.h");
    Path baseline = build("tuned_halo.c", List.of());
    programs.put(BASELINE, baseline);
    programs.put(FLOOR, baseline);
    programs.put(DATATYPES, build("datatypes.c", List.of()));
    try {
      String flags =
          builder.run(
              new ShellCommand(Map.of(), List.of("pkg-config", "--cflags", "--libs", "PETSc")));
      programs.put(PETSC, build("dmda.c", List.of(flags.strip().split("\\s+"))));
    } catch (IOException _) {
      System.err.println(
          "gcl: PETSc is left out, as pkg-config finds none for this MPI (Debian: libpetsc-real-dev)");
    }
  }

  /** Starts those of the named programs that were built. */
  PeerJobs startAll(List<String> names, Workload workload, double seconds) {
    return new PeerJobs(names, workload, seconds);
  }

  /** Starts one program, which is timed for about {@code seconds} in each round. */
  private PacedJob start(String name, Workload workload, double seconds) throws IOException {
    List<String> words = new ArrayList<>(arguments(workload));
    long steps = (long) (seconds * GHOST_BYTES_PER_SECOND / workload.ghostBytes());
    words.add(Integer.toString(Math.clamp(steps, 11, 100_000)));
    if (name.equals(FLOOR)) {
      words.add("floor");
    }
    Path program = Objects.requireNonNull(programs.get(name));
    return new PacedJob(builder.command(workload.ranks().ranks(), program, words));
  }

  /** Describes doubles with x fastest, in rows of as many bytes as the workload's. */
  static List<String> arguments(Workload workload) throws IOException {
    Axis fastest = workload.order().getFirst();
    int perDouble = Double.BYTES / workload.type().bytes();
    if (workload.owned().size(fastest) % perDouble != 0
        || workload.halo().minus(fastest) % perDouble != 0) {
      throw new IOException("its doubles cannot make rows of an odd number of floats");
    }
    if (workload.order().stream()
        .anyMatch(
            axis ->
                workload.isWide(axis) && (axis == fastest || workload.ranks().size(axis) > 1))) {
      throw new IOException(
          "it fills a halo that is wider than a rank's cells only across whole rows, within a rank");
    }
    ToIntFunction<Axis> divisor = axis -> axis == fastest ? perDouble : 1;
    return Stream.of(
            along(workload, axis -> workload.owned().size(axis) / divisor.applyAsInt(axis)),
            along(workload, axis -> workload.halo().minus(axis) / divisor.applyAsInt(axis)),
            List.of(workload.fields() * workload.handlers()),
            along(workload, workload.ranks()::size))
        .flatMap(List::stream)
        .map(String::valueOf)
        .toList();
  }

  private static List<Integer> along(Workload workload, ToIntFunction<Axis> value) {
    return workload.order().stream().map(value::applyAsInt).toList();
  }

  private Path build(String source, List<String> flags) throws IOException {
    return builder.build(
        builder.unpack(PeerPrograms.class, source),
        Stream.concat(OPTIMISE.stream(), flags.stream()).toList());
  }

  /** Some C programs, started on one workload. One that fails is left out, with a notice. */
  final class PeerJobs implements AutoCloseable {
    private final Workload workload;
    private final Map<String, PacedJob> jobs = new LinkedHashMap<>();

    private PeerJobs(List<String> names, Workload workload, double seconds) {
      this.workload = workload;
      for (String name : names.stream().filter(programs::containsKey).toList()) {
        try {
          jobs.put(name, start(name, workload, seconds));
        } catch (IOException e) {
          leaveOut(name, e);
        }
      }
    }

    /** Returns the microseconds of each program in one more round. */
    Map<String, Double> round() {
      Map<String, Double> times = new LinkedHashMap<>();
      for (var job : new LinkedHashMap<>(jobs).entrySet()) {
        try {
          job.getValue().round().values().forEach(micros -> times.put(job.getKey(), micros));
        } catch (IOException e) {
          leaveOut(job.getKey(), e);
        }
      }
      return times;
    }

    @Override
    public void close() {
      jobs.values().forEach(PacedJob::close);
    }

    private void leaveOut(String name, IOException cause) {
      System.err.printf(
          "gcl: %s is left out of %s: %s%n", name, workload.name(), cause.getMessage());
      PacedJob job = jobs.remove(name);
      if (job != null) {
        job.close();
      }
    }
  }
}
