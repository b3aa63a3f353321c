package gcl.internal.plan;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.internal.topology.Direction;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;

/**
 * Recuts combining copies so that a device can run them in parallel, with no atomics and with the
 * result of running them one after another. No two chains touch the same cell. Within a chain the
 * nth cell of every copy is the same cell of the target, so one lane can take it through all of
 * them in order; no copy is longer than the one before.
 */
public final class Chains {
  private Chains() {}

  /**
   * Returns the chains for copies of one operator that go up their targets' axes, with one source
   * for each target field.
   */
  public static List<List<Copy>> of(List<Copy> copies) {
    List<List<Copy>> chains = new ArrayList<>();
    for (List<Copy> ofField :
        copies.stream()
            .collect(
                groupingBy(
                    copy -> List.of(copy.target().field(), copy.target().components()),
                    LinkedHashMap::new,
                    toList()))
            .values()) {
      if (ofField.stream().anyMatch(copy -> copy.target().indexing() instanceof IndexList)) {
        chains.add(ofLists(ofField));
      } else {
        chains.addAll(ofBoxes(ofField));
      }
    }
    return chains;
  }

  /** Cuts every box wherever any begins or ends, after which two are the same or do not meet. */
  private static List<List<Copy>> ofBoxes(List<Copy> copies) {
    List<Copy> pieces = copies;
    for (Axis axis : Axis.values()) {
      NavigableSet<Integer> cuts = new TreeSet<>();
      for (Copy copy : copies) {
        cuts.add(copy.to().begin(axis));
        cuts.add(copy.to().end(axis));
      }
      pieces = pieces.stream().flatMap(piece -> cut(piece, axis, cuts).stream()).toList();
    }
    Map<Box, List<Copy>> byTarget =
        pieces.stream().collect(groupingBy(Copy::to, LinkedHashMap::new, toList()));
    return List.copyOf(byTarget.values());
  }

  private static List<Copy> cut(Copy copy, Axis axis, NavigableSet<Integer> cuts) {
    int loop = copy.target().order().stream().map(Direction::axis).toList().indexOf(axis);
    if (loop < 0) {
      return List.of(copy);
    }

    List<Copy> pieces = new ArrayList<>();
    int first = copy.to().begin(axis);

    int begin = first;
    for (int end : cuts.subSet(first, false, copy.to().end(axis), true)) {
      pieces.add(copy.slice(loop, begin - first, end - first));
      begin = end;
    }
    return pieces;
  }

  /**
   * Lists the targets once, those with the most sources first. Copy {@code k} then brings the kth
   * source of as many of them as have one.
   */
  private static List<Copy> ofLists(List<Copy> copies) {
    int[] sources = indices(copies.stream().map(Copy::source).toList());
    int[] targets = indices(copies.stream().map(Copy::target).toList());
    int[] counts = new int[Arrays.stream(targets).max().orElseThrow() + 1];
    int[] turns = new int[targets.length];
    int[] lengths = new int[targets.length + 1];
    for (int n = 0; n < targets.length; n++) {
      turns[n] = counts[targets[n]]++;
      lengths[turns[n]]++;
    }

    // Those with exactly c sources come after the lengths[c] that have more.
    int[] next = lengths.clone();
    int[] positions = new int[counts.length];
    int[] ordered = new int[lengths[0]];
    for (int cell = 0; cell < counts.length; cell++) {
      if (counts[cell] > 0) {
        positions[cell] = next[counts[cell]]++;
        ordered[positions[cell]] = cell;
      }
    }

    List<int[]> layers = new ArrayList<>();
    for (int turn = 0; lengths[turn] > 0; turn++) {
      layers.add(new int[lengths[turn]]);
    }
    for (int n = 0; n < targets.length; n++) {
      layers.get(turns[n])[positions[targets[n]]] = sources[n];
    }

    Copy any = copies.getFirst();
    CopyRegion all =
        CopyRegion.listed(any.target().field(), ordered).with(any.target().components());
    List<Copy> chain = new ArrayList<>();
    for (int[] layer : layers) {
      CopyRegion target = all.slice(0, 0, layer.length);
      chain.add(new Copy(CopyRegion.listed(any.source().field(), layer), target, any.operator()));
    }
    return chain;
  }

  private static int[] indices(List<CopyRegion> ends) {
    int[] indices = new int[ends.stream().mapToInt(end -> end.box().size(Axis.X)).sum()];
    int next = 0;
    for (CopyRegion end : ends) {
      for (int n = 0, size = end.box().size(Axis.X); n < size; n++) {
        indices[next++] = end.index(n);
      }
    }
    return indices;
  }
}
