package gcl.stencil.internal.run;

import gcl.comm.Reduction;
import gcl.comm.Span;
import gcl.geometry.Halo;
import gcl.grid.BlockField;
import gcl.grid.BlockGrid;
import gcl.grid.GridField;
import gcl.halo.HaloExchange;
import gcl.internal.field.GridAccess;
import gcl.internal.runtime.Agreement;
import gcl.memory.Layout;
import gcl.stencil.internal.analysis.Footprint;
import gcl.stencil.internal.analysis.GhostNeed;
import gcl.stencil.internal.analysis.IterationDomain;
import gcl.stencil.internal.graph.Refusal;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The one exchange that serves the bodies of all blocks. Those may differ from tile to tile, and a
 * rank may have none, so the ranks join their needs.
 */
final class BlockExchange {
  /** A field's need as numbers, of which the greatest over all ranks serves all. */
  private static final int WORDS = 8;

  private static final int IS_NEEDED = 6;
  private static final int HAS_CORNERS = 7;

  private final SequencedMap<BlockField<?>, GhostNeed> needs = new LinkedHashMap<>();
  private final Optional<HaloExchange> exchange;

  /** Plans it, unless the grid has it already. Collective. */
  BlockExchange(BlockGrid grid, List<Version> versions) {
    List<BlockField<?>> fields = GridAccess.fields(grid);
    Agreement.require(
        grid.communicator(),
        Stream.concat(
                Stream.of("a grid of blocks with %d open fields".formatted(fields.size())),
                fields.stream().map(field -> "field \"" + field.name() + "\""))
            .toList());
    // A field's words are followed by those of each of its planar components.
    int[] starts = new int[fields.size() + 1];
    for (int n = 0; n < fields.size(); n++) {
      Layout layout = GridAccess.anyPart(fields.get(n)).layout();
      starts[n + 1] = starts[n] + WORDS * (1 + (layout.isPlanar() ? layout.components() : 0));
    }
    int[] words = new int[starts[fields.size()]];
    for (Version version : versions) {
      version
          .footprint
          .ghosts()
          .forEach((part, need) -> add(need, words, starts[indexOf(part, fields, version)]));
    }
    grid.communicator().allReduce(Span.of(words), Reduction.MAX);
    for (int n = 0; n < fields.size(); n++) {
      if (words[starts[n] + IS_NEEDED] > 0) {
        needs.put(fields.get(n), need(Arrays.copyOfRange(words, starts[n], starts[n + 1])));
      }
    }
    for (BlockField<?> field : List.copyOf(needs.keySet())) {
      GridAccess.partners(field)
          .values()
          .forEach(partner -> needs.putIfAbsent(partner, need(new int[WORDS])));
    }
    exchange =
        needs.isEmpty() ? Optional.empty() : Optional.of(GridResources.exchange(grid, needs));
  }

  /** Returns whether it fills all the ghosts that a version reads. */
  boolean serves(Version version) {
    return version.footprint.ghosts().entrySet().stream()
        .allMatch(
            read ->
                needOf(read.getKey())
                    .filter(need -> need.union(read.getValue()).equals(need))
                    .isPresent());
  }

  /** Returns whether a version must wait for its end, as it writes what the exchange may read. */
  boolean seesOutputsOf(Version version) {
    return version.footprint.written().stream().anyMatch(part -> needOf(part).isPresent())
        || needs.keySet().stream()
            .anyMatch(field -> Footprint.boundaries(GridAccess.anyPart(field)).hasFormula());
  }

  Optional<HaloExchange> exchange() {
    return exchange;
  }

  private Optional<GhostNeed> needOf(GridField part) {
    return needs.entrySet().stream()
        .filter(need -> GridAccess.parts(need.getKey()).contains(part))
        .map(Map.Entry::getValue)
        .findFirst();
  }

  private static int indexOf(GridField part, List<BlockField<?>> fields, Version version) {
    return IntStream.range(0, fields.size())
        .filter(n -> GridAccess.parts(fields.get(n)).contains(part))
        .findFirst()
        .orElseThrow(
            () ->
                new Refusal(
                    version.source.position(),
                    "needs an exchange of field \"%s\", which only one block has; create it with the BlockGrid"
                        .formatted(part.name())));
  }

  private static void add(GhostNeed need, int[] words, int at) {
    Halo lines = need.lines();
    int[] own = {
      lines.xMinus(),
      lines.xPlus(),
      lines.yMinus(),
      lines.yPlus(),
      lines.zMinus(),
      lines.zPlus(),
      1,
      need.corners() ? 1 : 0
    };
    for (int n = 0; n < WORDS; n++) {
      words[at + n] = Math.max(words[at + n], own[n]);
    }
    for (int n = 0; n < need.ofComponents().size(); n++) {
      add(
          new GhostNeed(need.ofComponents().get(n), false, IterationDomain.EVERYWHERE),
          words,
          at + WORDS * (1 + n));
    }
  }

  private static GhostNeed need(int[] words) {
    List<Halo> lines =
        IntStream.iterate(0, at -> at < words.length, at -> at + WORDS)
            .mapToObj(
                at ->
                    new Halo(
                        words[at],
                        words[at + 1],
                        words[at + 2],
                        words[at + 3],
                        words[at + 4],
                        words[at + 5]))
            .toList();
    return new GhostNeed(
        lines.getFirst(),
        words[HAS_CORNERS] > 0,
        IterationDomain.EVERYWHERE,
        lines.subList(1, lines.size()));
  }
}
