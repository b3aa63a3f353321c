package gcl.stencil.internal.run;

import gcl.stencil.internal.run.Action.Apply;
import gcl.stencil.internal.run.Action.Swap;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Runs a list of actions. It keeps a plan for each combination of its stencils' versions. */
public final class SequenceRunner {
  private static final int MOST_PLANS = 256;

  /** A plan, or none if no stencil does anything, and the versions that it is for. */
  private record Planned(List<Optional<Version>> versions, Optional<SequencePlan> plan) {}

  private final List<Action> actions;
  private final List<VersionCache> caches;
  private final List<Optional<Version>> versions;
  private final List<Planned> plans = new ArrayList<>();
  private final Map<List<String>, Integer> agreed = new HashMap<>();

  /** Takes the actions, of which the first is a stencil. */
  public SequenceRunner(List<Action> actions) {
    this.actions = actions;
    caches =
        actions.stream()
            .flatMap(
                action ->
                    action instanceof Apply(VersionCache cache) ? Stream.of(cache) : Stream.of())
            .toList();
    versions = new ArrayList<>(Collections.nCopies(caches.size(), Optional.empty()));
  }

  /** Throws if the stencils cannot run together. This is not collective. */
  public void check() {
    var _ = plan();
  }

  /** Does all actions so many times. Collective. */
  public void repeat(int times) {
    Optional<SequencePlan> plan = plan();
    if (plan.isPresent()) {
      plan.get().repeat(times);
      return;
    }
    for (int time = 0; time < times; time++) {
      for (int n = 0; n < actions.size(); n++) {
        if (actions.get(n) instanceof Swap swap) {
          swap.run();
        }
      }
    }
  }

  /** Waits until the vector code of all stencils is in use. */
  public void warmUp() {
    caches.forEach(VersionCache::warmUp);
  }

  public String describe() {
    return plan()
        .map(SequencePlan::describe)
        .orElse("a sequence whose stencils do nothing at present");
  }

  private Optional<SequencePlan> plan() {
    for (int n = 0; n < caches.size(); n++) {
      versions.set(n, caches.get(n).refresh());
    }
    for (int n = 0; n < plans.size(); n++) {
      if (plans.get(n).versions().equals(versions)) {
        return plans.get(n).plan();
      }
    }
    if (plans.size() == MOST_PLANS) {
      plans.removeFirst();
    }
    plans.add(new Planned(new ArrayList<>(versions), newPlan()));
    return plans.getLast().plan();
  }

  /** What comes before the first stencil that does anything is moved to the end of the repeat. */
  private Optional<SequencePlan> newPlan() {
    int first = 0;
    while (first < actions.size() && stage(actions.get(first)).isEmpty()) {
      first++;
    }
    if (first == actions.size()) {
      return Optional.empty();
    }
    List<Stage> stages = new ArrayList<>();
    for (int n = 0; n < actions.size(); n++) {
      Action action = actions.get((first + n) % actions.size());
      stage(action).ifPresent(stages::add);
      boolean mayWriteAny = action instanceof Apply(VersionCache cache) && cache.pinsChangingTest();
      stages.add(stages.removeLast().followedBy(swaps(List.of(action)), mayWriteAny));
    }
    return Optional.of(new SequencePlan(swaps(actions.subList(0, first)), stages, agreed));
  }

  private static Optional<Stage> stage(Action action) {
    return action instanceof Apply(VersionCache cache)
        ? cache.version().map(Stage::of)
        : Optional.empty();
  }

  private static List<Swap> swaps(List<Action> actions) {
    return actions.stream().filter(Swap.class::isInstance).map(Swap.class::cast).toList();
  }
}
