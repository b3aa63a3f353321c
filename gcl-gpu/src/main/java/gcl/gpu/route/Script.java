package gcl.gpu.route;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import gcl.plan.Fill;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Function;

/**
 * Lays work out in tables: one, unless it names more buffers than a launch can take. Calls come in
 * the kernel's own order (pack, signal, wait, unpack), so the work can be cut anywhere.
 */
final class Script {
  private final List<Table> tables = new ArrayList<>(List.of(new Table()));
  private final boolean perFace;

  /** With {@code perFace}, each face of each field gets a launch to itself. */
  Script(boolean perFace) {
    this.perFace = perFace;
  }

  Script pack(List<Move> moves) {
    return add(moves, table -> table.packs);
  }

  Script signal(List<Link> links) {
    for (Link link : links) {
      Table table = open();
      table.add(table.signals, link.page(), link.board().mirror().offset());
    }
    return this;
  }

  Script await(List<Link> links) {
    for (Link link : links) {
      Table table = open();
      table.add(table.waits, link.page(), link.board().offset());
    }
    return this;
  }

  Script unpack(List<Move> moves) {
    return add(moves, table -> table.unpacks);
  }

  /** Adds one of the {@link gcl.plan.Chains}. */
  Script fold(List<Move> chain) {
    Table table = open();
    table.add(table.unpacks, chain);
    return this;
  }

  /** Adds stages of physical boundaries, each in launches of its own. */
  Script fill(List<List<Fill>> stages, Fields fields) {
    for (List<Fill> stage : stages) {
      cut();
      stage.forEach(fill -> open().add(WallMove.of(fill, fields)));
    }
    return this;
  }

  /** Ends a launch here. */
  Script cut() {
    tables.add(new Table());
    return this;
  }

  List<Table> tables() {
    return tables.stream().filter(table -> !table.isEmpty()).toList();
  }

  private Script add(List<Move> moves, Function<Table, List<long[]>> part) {
    // A field's faces share cache lines, and a field in two launches would take two slots.
    List<Move> byField =
        moves.stream().sorted(Comparator.comparingInt(move -> move.face().field())).toList();
    Collection<List<Move>> batches =
        perFace
            ? byField.stream()
                .collect(groupingBy(Move::face, LinkedHashMap::new, toList()))
                .values()
            : List.of(byField);
    for (List<Move> batch : batches) {
      if (perFace) {
        cut();
      }
      for (Move move : batch) {
        Table table = open();
        table.add(part.apply(table), List.of(move));
      }
    }
    return this;
  }

  private Table open() {
    if (!tables.getLast().hasRoom()) {
      cut();
    }
    return tables.getLast();
  }
}
