package gcl.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;

import gcl.geometry.Box;
import gcl.internal.plan.Copy.Operator;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Follows each ghost of a reversed plan into its staging buffer and on to its owner. */
class ReversalTest {
  @Test
  void everyGhostOfABoxReachesItsOwnerInOrder() {
    var random = new Random(4);
    for (int n = 0; n < 60; n++) {
      Scene scene = Scene.draw(random).withoutBoundaries();
      List<Plan> plans = new ArrayList<>();
      Map<Cell, Cell> owners = new HashMap<>();
      for (int rank = 0; rank < scene.ranks(); rank++) {
        plans.add(Planner.halo(scene.grid(), rank, scene.specs()));
        for (int field = 0; field < scene.specs().size(); field++) {
          scene.ghosts(rank, field).forEach(ghost -> owners.put(ghost, scene.owner(ghost)));
        }
      }
      checkReverse(plans, 2, owners);
    }
  }

  @Test
  void listsGoForwardAndBack() {
    var random = new Random(5);
    for (int n = 0; n < 100; n++) {
      int ranks = 1 + random.nextInt(3);
      int[][][] sends = new int[ranks][ranks][];
      int[][][] receives = new int[ranks][ranks][];
      Map<Cell, Cell> owners = new HashMap<>();
      for (int to = 0; to < ranks; to++) {
        for (int from = 0; from < ranks; from++) {
          int count = random.nextInt(5);
          sends[from][to] = indices(random, count, 0, random.ints(count, 0, 6).toArray());
          int[] backwards = IntStream.range(0, count).map(m -> 4 - m).toArray();
          receives[to][from] = indices(random, count, 10 + 10 * from, backwards);
          for (int m = 0; m < 2 * count; m++) {
            owners.put(
                new Cell(to, m % 2, receives[to][from][m / 2], 0, 0),
                new Cell(from, m % 2, sends[from][to][m / 2], 0, 0));
          }
        }
      }
      List<Plan> plans = new ArrayList<>();
      for (int rank = 0; rank < ranks; rank++) {
        List<PeerIndices> own = new ArrayList<>();
        List<PeerIndices> theirs = new ArrayList<>();
        for (int peer = 0; peer < ranks; peer++) {
          own.add(new PeerIndices(peer, sends[rank][peer], receives[rank][peer]));
          theirs.add(new PeerIndices(rank, sends[peer][rank], receives[peer][rank]));
        }
        plans.add(
            Plan.together(
                Collections.nCopies(2, PeerIndices.plan(rank, own, theirs)), Plan.Sources.OWN));
      }
      assertThat(sources(plans)).isEqualTo(owners);
      checkReverse(plans, 2, owners);
    }
  }

  /** Returns indices from {@code base} on: consecutive ones, or the scattered ones given. */
  private static int[] indices(Random random, int count, int base, int[] scattered) {
    int first = random.nextInt(3);
    IntStream picks =
        random.nextBoolean() ? IntStream.range(first, first + count) : IntStream.of(scattered);
    return picks.map(index -> base + index).toArray();
  }

  /** Takes the plans of all ranks for the fields in so many places. */
  static void checkReverse(List<Plan> plans, int fields, Map<Cell, Cell> owners) {
    List<Reversal> reversals = plans.stream().map(plan -> new Reversal(plan, fields)).toList();
    List<Plan> back = new ArrayList<>();
    for (Plan plan : plans) {
      int rank = back.size();
      long[][] theirStarts =
          peers(plan).stream()
              .map(peer -> reversals.get(peer).starts()[peers(plans.get(peer)).indexOf(rank)])
              .toArray(long[][]::new);
      back.add(reversals.get(rank).plan(theirStarts));
    }
    Map<Cell, Cell> staging = sources(back);
    Map<Cell, Cell> reached = new HashMap<>();
    for (int rank = 0; rank < plans.size(); rank++) {
      List<Copy> combines = reversals.get(rank).combines(Operator.MAX);
      assertThat(combines)
          .isSortedAccordingTo(Comparator.comparingInt(copy -> copy.target().field()));
      Map<Cell, List<Cell>> arrivals = arrivals(rank, combines);
      int own = rank;
      arrivals.forEach(
          (owner, staged) -> {
            List<Cell> ghosts = staged.stream().map(staging::get).toList();
            assertThat(ghosts)
                .isSortedAccordingTo(Comparator.comparingInt(g -> g.rank() == own ? -1 : g.rank()));
            ghosts.forEach(ghost -> assertThat(reached.put(ghost, owner)).isNull());
          });
      for (int field = 0; field < fields; field++) {
        int length = (int) reversals.get(rank).stagedCells(field);
        int place = fields + field;
        assertThat(Set.copyOf(Cell.of(rank, place, Box.of(length, 1, 1))))
            .isEqualTo(
                Set.copyOf(
                    staging.keySet().stream()
                        .filter(c -> c.rank() == own && c.field() == place)
                        .toList()));
      }
      checkChains(rank, Chains.of(combines), arrivals);
    }
    assertThat(reached).isEqualTo(owners);
  }

  private static void checkChains(int rank, List<List<Copy>> chains, Map<Cell, List<Cell>> serial) {
    Set<Cell> taken = new HashSet<>();
    for (List<Copy> chain : chains) {
      List<Cell> lanes = Cell.of(rank, chain.getFirst().target());
      lanes.forEach(lane -> assertThat(taken.add(lane)).isTrue());
      for (Copy combine : chain) {
        List<Cell> targets = Cell.of(rank, combine.target());
        assertThat(targets).isNotEmpty().isEqualTo(lanes.subList(0, targets.size()));
        lanes = targets;
      }
    }
    assertThat(arrivals(rank, chains.stream().flatMap(List::stream).toList())).isEqualTo(serial);
  }

  /** Returns for each cell those that are combined into it, in their order. */
  private static Map<Cell, List<Cell>> arrivals(int rank, List<Copy> combines) {
    Map<Cell, List<Cell>> arrivals = new HashMap<>();
    for (Copy combine : combines) {
      assertThat(combine.operator()).isEqualTo(Operator.MAX);
      List<Cell> from = Cell.of(rank, combine.source());
      List<Cell> to = Cell.of(rank, combine.target());

      for (int n = 0; n < to.size(); n++) {
        arrivals.computeIfAbsent(to.get(n), _ -> new ArrayList<>()).add(from.get(n));
      }
    }
    return arrivals;
  }

  /** Returns for each cell that the plans set the one that it is copied from. */
  static Map<Cell, Cell> sources(List<Plan> plans) {
    Map<Cell, Cell> sources = new HashMap<>();
    for (int rank = 0; rank < plans.size(); rank++) {
      Plan plan = plans.get(rank);
      var local = new PeerCopies(rank, plan.local(), plan.local());
      for (PeerCopies copies : Stream.concat(Stream.of(local), plan.remote().stream()).toList()) {
        Plan theirs = plans.get(copies.peer());
        List<Copy> sent =
            copies.peer() == rank
                ? plan.local()
                : theirs.remote().get(peers(theirs).indexOf(rank)).outgoing();
        assertThat(sent).hasSameSizeAs(copies.incoming());
        for (int n = 0; n < sent.size(); n++) {
          List<Cell> from = Cell.of(copies.peer(), sent.get(n).source());
          List<Cell> to = Cell.of(rank, sent.get(n).target());
          assertThat(Cell.of(copies.peer(), copies.incoming().get(n).source())).isEqualTo(from);
          assertThat(Cell.of(rank, copies.incoming().get(n).target())).isEqualTo(to);
          IntStream.range(0, to.size()).forEach(m -> sources.put(to.get(m), from.get(m)));
        }
      }
    }
    return sources;
  }

  private static List<Integer> peers(Plan plan) {
    return plan.remote().stream().map(PeerCopies::peer).toList();
  }
}
