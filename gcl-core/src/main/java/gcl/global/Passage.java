package gcl.global;

import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.comm.Span;
import gcl.grid.DeviceField;
import gcl.grid.GridField;
import gcl.inside.Inside;
import gcl.internal.exchange.Facts;
import gcl.internal.field.FieldStorage;
import gcl.internal.plan.RouteChoice;
import gcl.internal.plan.RouteChoice.Way;
import gcl.internal.runtime.Agreement;
import gcl.internal.runtime.Group;
import gcl.internal.runtime.RankContext;
import gcl.internal.settings.Setting;
import gcl.internal.settings.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * A redistribution as all ranks have agreed on it, and the route that suits it.
 *
 * @param reachable whether every rank can reach the others' fields
 * @param crowded whether any host has more ranks than cores
 */
record Passage(Settings settings, boolean reachable, boolean crowded) {
  /** How often a plan is run. */
  enum Runs {
    ONCE,
    MANY
  }

  /** A chunk of a transpose is a tile: this gives it 8 rows of 1,024 doubles. */
  private static final long CHUNK_BYTES = 64 << 10;

  /** Checks the fields against the other ranks', and then against each other. Collective. */
  static Passage agree(GridField from, GridField to) {
    Communicator comm = from.grid().communicator();
    if (!comm.equals(to.grid().communicator())) {
      throw new IllegalArgumentException(
          ("fields \"%s\" and \"%s\" lie on different communicators; open both grids on one, and"
                  + " leave ranks empty as Grids.merged does")
              .formatted(from.name(), to.name()));
    }
    requireOnHost(from);
    requireOnHost(to);
    RankContext self = Group.of(comm).self();
    List<String> facts = new ArrayList<>();
    facts.addAll(facts("from", from));
    facts.addAll(facts("to", to));
    facts.addAll(Facts.ofRoute(self.settings()));
    Agreement.require(comm, facts);
    if (!contents(from).equals(contents(to))) {
      throw new IllegalArgumentException(
          "field \"%s\" has %s but field \"%s\" has %s; redistribute between like fields"
              .formatted(from.name(), contents(from), to.name(), contents(to)));
    }

    boolean reachable =
        self.transport().sharedHeap().isPresent()
            && Inside.storage(from).reachableByThreads()
            && Inside.storage(to).reachableByThreads();
    int[] anywhere = {reachable ? 0 : 1, self.transport().crowded() ? 1 : 0};
    comm.allReduce(Span.of(anywhere), Reduction.MAX);
    return new Passage(self.settings(), anywhere[0] == 0, anywhere[1] == 1);
  }

  /** Throws unless the field is open, on the host and on a grid. */
  static void requireOnHost(GridField field) {
    FieldStorage storage = Inside.storage(field);
    storage.requireOpen();
    if (field instanceof DeviceField) {
      throw new IllegalArgumentException(
          storage + " is on a device, and cannot be redistributed; download it to a host field");
    }
    if (storage.gridState().lists().isPresent()) {
      throw new IllegalArgumentException(
          storage + " is on a mesh, which has no boxes to redistribute; use a field of a Grid");
    }
  }

  /** Returns the route that the settings pin, if it can serve, and otherwise the rule's. */
  RouteChoice choice(Runs runs) {
    String asked = settings.get(Setting.ROUTE);
    Way way;
    if (!settings.sharesMemory()) {
      way = Way.MESSAGES;
    } else if (!asked.equals("auto") && !asked.equals("straight")) {
      way = Way.valueOf(asked.toUpperCase(Locale.ROOT));
    } else if (reachable) {
      way = Way.STRAIGHT;
    } else if (runs == Runs.ONCE) {
      way = Way.MESSAGES; // setting up shared memory would take longer than the copy
    } else {
      way = crowded ? Way.BUFFERS : Way.RING;
    }
    return new RouteChoice(way, CHUNK_BYTES);
  }

  private static List<String> facts(String side, GridField field) {
    List<String> facts = new ArrayList<>();
    facts.add(
        "a redistribution %s field \"%s\" (%s, in the order %s)"
            .formatted(side, field.name(), contents(field), field.layout().axes()));
    facts.add("a redistribution %s %s".formatted(side, field.decomposition()));
    facts.addAll(Facts.ofSplits(field.decomposition()));
    return facts;
  }

  /** Returns all that the two sides must have in common. */
  private static String contents(GridField field) {
    int components = field.layout().components();
    return field.type()
        + (components == 1 ? "s" : " x" + components)
        + " along "
        + field.layout().axes().stream().sorted().toList()
        + " at "
        + field.domain()
        + (field.staggered().isEmpty() ? "" : ", staggered in " + field.staggered());
  }
}
