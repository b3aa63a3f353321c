package gcl.stencil.internal.run;

import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.internal.os.Hash;
import gcl.internal.runtime.Agreement;
import gcl.internal.runtime.RankContext;
import gcl.internal.spi.Accelerator;
import gcl.internal.spi.RankLock;
import gcl.stencil.internal.cpu.Thresholds;
import gcl.stencil.internal.device.GpuKernel;
import gcl.stencil.internal.graph.Refusal;
import gcl.stencil.internal.run.Action.Swap;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How a sequence runs while its stencils keep their versions. */
final class SequencePlan {
  private static final int NEVER = Integer.MAX_VALUE;

  private final List<Swap> leadingSwaps;
  private final List<Swap> undoneSwaps;
  private final List<Stage> first;
  private final List<Stage> later;
  private final Thresholds thresholds;
  private final Communicator communicator;
  private final RankContext context;
  private final FieldChecks checks;

  /** The device of all stencils, if they have one. */
  private final Optional<Accelerator> device;

  /** How many repeats one schedule holds. */
  private final int unrolled;

  /**
   * Row 0 starts a call, when no ghost is fresh, and row 1 goes on. A column is a number of
   * repeats.
   */
  private final @Nullable Schedule[][] schedules;

  private final Optional<DeepHalo> deep;
  private final long fingerprint;
  private final Map<List<String>, Integer> agreed;
  private @Nullable Schedule deepSchedule;

  /** The fewest repeats for which the ranks try deep halos, or 0 until they have agreed on that. */
  private int deepFrom;

  /**
   * Works out the plan. This is not collective.
   *
   * @param leadingSwaps those before the first stencil, which the last stage has too
   * @param agreed the exchanges that all ranks are known to have, each with its {@link #deepFrom}
   */
  SequencePlan(List<Swap> leadingSwaps, List<Stage> stages, Map<List<String>, Integer> agreed) {
    this.agreed = agreed;
    this.leadingSwaps = leadingSwaps;
    undoneSwaps = List.copyOf(leadingSwaps.reversed());
    first = ExchangeMerger.merge(stages, true);
    later = ExchangeMerger.merge(stages, false);
    Version version = stages.getFirst().version();
    thresholds = version.source.thresholds();
    communicator = version.domain.grid().communicator();
    context = GridResources.of(version.domain.grid()).context;
    for (Stage stage : stages) {
      if (!stage.version().domain.grid().communicator().equals(communicator)) {
        throw new Refusal(
            stage.version().source.position(),
            "is on another communicator than the first of its sequence; give each communicator a sequence of its own");
      }
    }
    checks =
        new FieldChecks(
            stages.stream().map(Stage::version).toList(), stages.stream().flatMap(Stage::changed));
    checks.requireApart();
    List<Optional<Accelerator>> devices =
        stages.stream()
            .map(stage -> stage.version().onDevice.map(GpuKernel::device))
            .distinct()
            .toList();
    device = devices.size() == 1 ? devices.getFirst() : Optional.empty();
    unrolled = device.isPresent() ? 1 : Math.max(1, Tiling.MOST_STAGES / stages.size());
    schedules = new Schedule[2][unrolled + 1];
    deep = DeepHalo.choose(later, thresholds);
    fingerprint = deep.map(DeepHalo::fingerprint).orElse(0L);
  }

  void repeat(int times) {
    try (RankLock _ = context.enter()) {
      checks.requireFree();
      if (deepFrom == 0) {
        deepFrom = agree();
      }
      // A repeat is rotated to begin with a stencil, so the swaps before that are done once more.
      swap(leadingSwaps);
      int left = times >= deepFrom && deepFrom != NEVER ? times - repeatDeep(times) : times;
      repeatPlainly(left);
      swap(undoneSwaps);
      requireNoFault();
    }
  }

  String describe() {
    List<String> lines =
        new ArrayList<>(
            List.of(
                "a sequence of %d stencil%s"
                    .formatted(first.size(), first.size() == 1 ? "" : "s")));
    for (int n = 0; n < first.size(); n++) {
      Stage stage = first.get(n);
      String exchange = Description.exchange(stage.ghosts());
      String again = Description.exchange(later.get(n).ghosts());
      lines.add(
          "%s exchanges: %s%s"
              .formatted(
                  stage.version().source.position(),
                  exchange,
                  again.equals(exchange) ? "" : ", and in later repeats: " + again));
    }
    int longest =
        Schedule.group(unroll(false, unrolled), later, thresholds).stream()
            .mapToInt(group -> group.stages().size())
            .max()
            .orElseThrow();
    lines.add("stencils in one pass over memory, counting repeats: " + longest);
    lines.add(
        "deep halos: "
            + deep.map(
                    halo ->
                        "one exchange for %d repeats, of %s, whenever all ranks have the same numbers"
                            .formatted(
                                halo.repeats(),
                                Description.exchange(halo.stages().getFirst().ghosts())))
                .orElse("none"));
    return String.join("\n  ", lines);
  }

  /**
   * Has the ranks agree on the exchanges and limits, unless they have. One rank may have changed
   * its version alone, so whether this communicates depends on nothing but the facts.
   */
  private int agree() {
    List<String> facts =
        Stream.concat(first.stream(), later.stream()).flatMap(Description::facts).toList();
    if (facts.isEmpty()) {
      return NEVER;
    }
    return agreed.computeIfAbsent(
        facts,
        _ -> {
          Agreement.require(communicator, facts, Description.REMEDY);
          return communicator.allReduce(
              deep.map(DeepHalo::fewestRepeats).orElse(NEVER), Reduction.MAX);
        });
  }

  /** Runs as many repeats as it can with deep halos, and returns how many. */
  private int repeatDeep(int times) {
    long arithmetic = fingerprint;
    for (int n = 0; n < later.size(); n++) {
      arithmetic = Hash.mix(arithmetic) + later.get(n).version().uniforms.hash();
    }
    // A rank computes its neighbours' cells with its own body and numbers, so those must be theirs.
    long checksum = Hash.mix(arithmetic);
    if (communicator.allReduce(checksum, Reduction.SUM) != checksum * communicator.size()
        || deep.isEmpty()) {
      return 0;
    }
    if (deepSchedule == null) {
      deepSchedule = new Schedule(Schedule.group(deep.get().stages(), later, thresholds));
    }
    int rounds = times / deep.get().repeats();
    run(deepSchedule, rounds);
    return rounds * deep.get().repeats();
  }

  /** Takes the faults of all stencils, so that a later call throws none of this one's. */
  private void requireNoFault() {
    Optional<RuntimeException> earliest = Optional.empty();
    for (int n = 0; n < first.size(); n++) {
      Optional<RuntimeException> fault = first.get(n).version().takeFault();
      earliest = earliest.isPresent() ? earliest : fault;
    }
    if (earliest.isPresent()) {
      throw earliest.get();
    }
  }

  private void repeatPlainly(int times) {
    int rest = Math.max(0, times - unrolled);
    if (times > 0) {
      run(schedule(true, times - rest), 1);
    }
    if (rest >= unrolled) {
      run(schedule(false, unrolled), rest / unrolled);
    }
    if (rest % unrolled > 0) {
      run(schedule(false, rest % unrolled), 1);
    }
  }

  private void run(Schedule schedule, int times) {
    if (device.isPresent()) {
      device.get().repeat(times, schedule);
    } else {
      for (int n = 0; n < times; n++) {
        schedule.run();
      }
    }
  }

  private Schedule schedule(boolean isFirst, int repeats) {
    Schedule schedule = schedules[isFirst ? 0 : 1][repeats];
    if (schedule == null) {
      schedule = new Schedule(Schedule.group(unroll(isFirst, repeats), later, thresholds));
      schedules[isFirst ? 0 : 1][repeats] = schedule;
    }
    return schedule;
  }

  private List<Stage> unroll(boolean isFirst, int repeats) {
    return IntStream.range(0, repeats)
        .mapToObj(n -> n == 0 && isFirst ? first : later)
        .flatMap(List::stream)
        .toList();
  }

  private static void swap(List<Swap> swaps) {
    for (int n = 0; n < swaps.size(); n++) {
      swaps.get(n).run();
    }
  }
}
