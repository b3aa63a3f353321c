package gcl.stencil.internal.run;

import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.internal.runtime.Agreement;
import gcl.internal.runtime.Hash;
import gcl.internal.runtime.RankContext;
import gcl.internal.spi.RankLock;
import gcl.stencil.internal.cpu.Tuning;
import gcl.stencil.internal.run.Action.Swap;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** How a sequence runs while its stencils keep their versions. */
final class SequencePlan {
  private final List<Swap> leadingSwaps;
  private final List<Swap> undoneSwaps;
  private final List<Stage> first;
  private final List<Stage> later;
  private final Tuning tuning;
  private final Communicator communicator;
  private final RankContext context;
  private final FieldChecks checks;

  /** How many repeats one schedule holds. */
  private final int unrolled;

  /** By the number of repeats: with the first of a call, and without. */
  private final @Nullable Schedule[][] schedules;

  private Optional<DeepHalo> deep;
  private @Nullable Schedule deepSchedule;
  private boolean agreed;

  /**
   * Works out the plan. This is not collective.
   *
   * @param leadingSwaps those before the first stencil, which the last stage has too
   */
  SequencePlan(List<Swap> leadingSwaps, List<Stage> stages) {
    this.leadingSwaps = leadingSwaps;
    undoneSwaps = List.copyOf(leadingSwaps.reversed());
    first = ExchangeMerger.merge(stages, true);
    later = ExchangeMerger.merge(stages, false);
    Version version = stages.getFirst().version();
    tuning = version.source.tuning();
    communicator = version.domain.grid().communicator();
    context = GridResources.of(version.domain.grid()).context;
    checks =
        new FieldChecks(
            stages.stream().map(Stage::version).toList(), stages.stream().flatMap(Stage::changed));
    checks.requireApart();
    unrolled = Math.max(1, Tiling.MOST_STAGES / stages.size());
    schedules = new Schedule[2][unrolled + 1];
    deep = DeepHalo.choose(later, tuning);
  }

  void repeat(int times) {
    try (RankLock _ = context.enter()) {
      checks.requireFree();
      if (!agreed) {
        agree();
      }
      // A repeat is rotated to begin with a stencil, so the swaps before that are done once more.
      swap(leadingSwaps);
      int left = times - repeatDeep(times);
      for (boolean isFirst = true; left > 0; isFirst = false) {
        int repeats = Math.min(left, unrolled);
        schedule(isFirst, repeats).run();
        left -= repeats;
      }
      swap(undoneSwaps);
    }
  }

  String describe() {
    List<String> lines =
        new ArrayList<>(List.of("a sequence of %d stencils".formatted(first.size())));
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
        Schedule.group(unroll(false, unrolled), later, tuning).stream()
            .mapToInt(group -> group.stages().size())
            .max()
            .orElseThrow();
    lines.add("stencils in one pass over memory: " + longest);
    lines.add(
        "deep halos: "
            + deep.map(
                    halo ->
                        "one exchange for %d repeats, of %s"
                            .formatted(
                                halo.repeats(),
                                Description.exchange(halo.stages().getFirst().ghosts())))
                .orElse("none"));
    return String.join("\n  ", lines);
  }

  /** Ranks that read other ghosts would wait for each other in different exchanges. */
  private void agree() {
    Agreement.require(
        communicator,
        first.stream()
            .map(stage -> Description.agreed(stage.version().domain, stage.ghosts()))
            .toList(),
        Description.REMEDY);
    if (!isCommon(deep.map(DeepHalo::fingerprint).orElse(0L))) {
      deep = Optional.empty();
    }
    agreed = true;
  }

  /** Runs as many repeats as it can with deep halos, and returns how many. */
  private int repeatDeep(int times) {
    if (deep.isEmpty() || times / deep.get().repeats() * (long) deep.get().saved() < 2) {
      return 0;
    }
    long numbers = 0;
    for (int n = 0; n < later.size(); n++) {
      numbers = Hash.mix(numbers) + later.get(n).version().uniforms.hash();
    }
    if (!isCommon(numbers)) { // a rank would compute its neighbours' cells with its own numbers
      return 0;
    }
    if (deepSchedule == null) {
      deepSchedule = new Schedule(Schedule.group(deep.get().stages(), later, tuning));
    }
    int rounds = times / deep.get().repeats();
    for (int round = 0; round < rounds; round++) {
      deepSchedule.run();
    }
    return rounds * deep.get().repeats();
  }

  private boolean isCommon(long value) {
    long checksum = Hash.mix(value);
    return communicator.allReduce(checksum, Reduction.SUM) == checksum * communicator.size();
  }

  private Schedule schedule(boolean isFirst, int repeats) {
    Schedule schedule = schedules[isFirst ? 0 : 1][repeats];
    if (schedule == null) {
      schedule = new Schedule(Schedule.group(unroll(isFirst, repeats), later, tuning));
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
