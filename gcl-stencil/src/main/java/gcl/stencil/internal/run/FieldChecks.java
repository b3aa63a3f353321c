package gcl.stencil.internal.run;

import gcl.grid.GridField;
import gcl.internal.field.FieldBuffer;
import gcl.internal.field.FieldStorage;
import gcl.internal.field.GridAccess;
import gcl.stencil.internal.graph.Node;
import gcl.stencil.internal.graph.Op;
import gcl.stencil.internal.graph.Refusal;
import java.util.List;
import java.util.stream.Stream;

/** Sees that some versions may touch their fields now. It allocates nothing unless they may not. */
final class FieldChecks {
  private static final String CALL = "running a stencil";

  private final List<Version> versions;
  private final FieldStorage[] changed;
  private final FieldStorage[] all;
  private final boolean hasUsersMemory;

  /** The tables that are looked up by an index, of each version. */
  private final List<List<Node>> tables;

  FieldChecks(List<Version> versions, Stream<GridField> changedFields) {
    this.versions = versions;
    changed = changedFields.distinct().map(GridAccess::storage).toArray(FieldStorage[]::new);
    all =
        Stream.concat(
                Stream.of(changed),
                versions.stream()
                    .flatMap(Version::regions)
                    .flatMap(region -> region.positions().keySet().stream())
                    .map(cell -> GridAccess.storage(cell.field())))
            .distinct()
            .toArray(FieldStorage[]::new);
    hasUsersMemory = Stream.of(all).anyMatch(field -> field.signature().access().checked());
    tables =
        versions.stream()
            .map(
                version ->
                    version
                        .regions()
                        .flatMap(region -> region.nodes().stream())
                        .filter(node -> node.op() == Op.LOOKUP)
                        .map(node -> node.operand(0))
                        .distinct()
                        .toList())
            .toList();
  }

  /** Throws unless all owned cells may be read, and those of the outputs written. */
  void requireFree() {
    for (int n = 0; n < all.length; n++) {
      if (n < changed.length) {
        all[n].requireFree(CALL);
      } else {
        all[n].requireReadable(CALL);
      }
    }
    requireApart();
  }

  /** Returns whether an open exchange holds some cells of a field. */
  boolean isAnyInFlight() {
    for (FieldStorage field : all) {
      if (field.isInFlight()) {
        return true;
      }
    }
    return false;
  }

  /** Throws unless all are open, and what is written lies in no other field or table. */
  void requireApart() {
    for (FieldStorage field : all) {
      field.requireOpen();
    }
    for (int n = 0; n < changed.length && hasUsersMemory; n++) {
      requireApart(changed[n]);
    }
  }

  private void requireApart(FieldStorage field) {
    for (FieldStorage other : all) {
      if (!other.equals(field) && overlap(field.buffer(), other.buffer())) {
        throw shared(field, "field \"%s\"".formatted(other.name()));
      }
    }
    Object array = field.buffer().array;
    for (int n = 0; n < versions.size() && array != null; n++) {
      if (versions.get(n).uniforms.reads(array, tables.get(n))) {
        throw shared(field, "an array that it reads");
      }
    }
  }

  @SuppressWarnings("ReferenceEquality") // of arrays
  private static boolean overlap(FieldBuffer a, FieldBuffer b) {
    return a.array == b.array
        && Math.max(a.address, b.address)
            < Math.min(a.address + a.segment().byteSize(), b.address + b.segment().byteSize());
  }

  private Refusal shared(FieldStorage field, String other) {
    return new Refusal(
        versions.getFirst().source.position(),
        "writes field \"%s\", which shares memory with %s, so it depends on the order of the cells; give each its own memory"
            .formatted(field.name(), other));
  }
}
