package gcl.programs.commtest;

import gcl.comm.Codec;
import gcl.comm.Communicator;
import gcl.grid.Device;
import gcl.grid.DistributedField;
import gcl.launch.output.ProgressLine;
import gcl.memory.ScalarType;
import gcl.programs.AnyGrid;
import gcl.programs.DeviceChoice;
import gcl.programs.JitWatch;
import gcl.programs.Precision;
import gcl.programs.RunLocation;
import gcl.programs.StepTimer;
import gcl.programs.StepTimer.Steps;
import gcl.programs.StepTimer.StopRule;
import gcl.programs.commtest.CommTestResults.Timing;
import gcl.programs.commtest.LibraryExchange.DeviceExchange;
import gcl.programs.commtest.TracerExchange.ExchangeStats;
import gcl.programs.commtest.TracerExchange.Scheme;
import gcl.programs.commtest.Validator.WrongCells;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What one rank does. Both schemes work on the same fields, so these are held once. */
record RankRun(
    Communicator comm,
    CommTestSetup setup,
    Fault fault,
    @Nullable Device device,
    ProgressLine progress,
    AnyGrid grid,
    List<DistributedField> fields,
    List<Tracers> tracers,
    Validator validator) {
  /** Runs between a checked exchange and its check, where a test can spoil a cell. */
  @FunctionalInterface
  interface Fault {
    Fault NONE = (_, _, _) -> {};

    void inject(Scheme scheme, int rank, List<Tracer> tracers);
  }

  /** A run on fewer bytes than this is a quick look, unless it names its number of steps. */
  private static final double SMALL_BYTES = 64 << 20;

  /** Tuning runs some dozens of steps, which takes too long if each is longer than this. */
  private static final double LONGEST_TUNED_SECONDS = 0.05;

  private static final int FEWEST_STEPS = 5;
  private static final double TIMED_SECONDS = 0.5;
  private static final double SHORTEST_WARM_SECONDS = 0.2;
  private static final double LONGEST_WARM_SECONDS = 2;

  /** Checks and times each scheme. This is collective; rank 0 alone gets the results. */
  static Optional<CommTestResults> run(
      Communicator comm, CommTestSetup setup, DeviceChoice choice, Fault fault) {
    try (Device device = choice.open(comm);
        AnyGrid grid = setup.open(comm);
        ProgressLine progress = ProgressLine.of(comm.rank())) {
      ScalarType type =
          setup.precision() == Precision.SINGLE ? ScalarType.FLOAT : ScalarType.DOUBLE;
      List<DistributedField> fields =
          IntStream.range(0, setup.tracers())
              .mapToObj(number -> grid.field("tracer " + number, spec -> spec.of(type)))
              .toList();
      List<Tracers> tracers = Tracers.of(setup, comm.rank(), fields);
      var validator = new Validator(setup, tracers, progress);
      var run = new RankRun(comm, setup, fault, device, progress, grid, fields, tracers, validator);
      List<Timing> timings = setup.schemes().stream().map(run::run).toList();
      List<String> hosts = comm.gather(0, comm.host(), Codec.STRING);
      List<WrongCells> findings = comm.gather(0, validator.findings(), WrongCells.CODEC);
      return comm.rank() == 0
          ? Optional.of(
              new CommTestResults(setup, RunLocation.of(comm, device), hosts, findings, timings))
          : Optional.empty();
    }
  }

  /** The first check sees the exchange as planned; the second sees it tuned and compiled. */
  private Timing run(Scheme scheme) {

    TracerExchange exchange =
        switch (scheme) {
          case GCL ->
              device == null
                  ? new LibraryExchange(setup, fields)
                  : new DeviceExchange(setup, grid, fields, device);
          case FORTRAN -> new ReferenceExchange(comm, setup, tracers.getFirst().all());
        };
    check(scheme, exchange);
    Timing timing = time(scheme, exchange);
    check(scheme, exchange);
    var dump = new Dump(setup, tracers);
    setup.dump().ifPresent(folder -> dump.write(folder, scheme, exchange::stepOnTracers));
    return timing;
  }

  private void check(Scheme scheme, TracerExchange exchange) {
    validator.check(
        scheme,
        () -> {
          exchange.stepOnTracers();
          tracers.forEach(each -> fault.inject(scheme, comm.rank(), each.all()));
        });
  }

  private Timing time(Scheme scheme, TracerExchange exchange) {
    boolean small = MemoryEstimate.fields(setup) < SMALL_BYTES;
    StopRule warmUp = small && setup.steps().isEmpty() ? briefWarmUp() : fullWarmUp();
    Steps warm = runUntil(warmUp, exchange, "warming up " + scheme);
    if (!small && warm.medianSeconds() <= LONGEST_TUNED_SECONDS) {
      exchange.tune();
    }
    exchange.resetStats();
    Steps steps = runUntil(this::timedShare, exchange, "timing " + scheme);
    return new Timing(
        scheme,
        exchange.describe(),
        steps.count(),
        steps.medianSeconds(),
        comm.gather(0, steps.ownSeconds(), Codec.DOUBLE),
        comm.gather(0, exchange.stats(steps.count()), ExchangeStats.CODEC));
  }

  private Steps runUntil(StopRule rule, TracerExchange exchange, String activity) {
    return new StepTimer(comm, () -> exchange.prepare(tracers))
        .runUntil(
            rule, exchange::step, share -> progress.show(activity, (long) (100 * share), 100));
  }

  /** Lasts just long enough that the JIT compiles the inner loops. */
  private static StopRule briefWarmUp() {
    return (_, seconds) -> seconds / SHORTEST_WARM_SECONDS;
  }

  /** Lasts until the JIT has run out of work. */
  private static StopRule fullWarmUp() {
    var jit = new JitWatch();
    return (_, seconds) -> seconds / (jit.isIdle() ? SHORTEST_WARM_SECONDS : LONGEST_WARM_SECONDS);
  }

  /**
   * Asks for the user's number of steps, or else as many as fit in half a second and at least five.
   */
  private double timedShare(int steps, double seconds) {
    return setup.steps().isPresent()
        ? (double) steps / setup.steps().getAsInt()
        : Math.min((double) steps / FEWEST_STEPS, seconds / TIMED_SECONDS);
  }
}
