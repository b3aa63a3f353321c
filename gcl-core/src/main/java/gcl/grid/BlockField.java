package gcl.grid;

import gcl.geometry.Axis;
import gcl.internal.field.IndexSpace;
import gcl.memory.ScalarType;
import java.util.List;
import java.util.Map;

/**
 * A field of a {@link BlockGrid}. Its part on each block is an ordinary field, whose indices are
 * those of the block's tile. Exchanges, sums and files take the whole field, and no part.
 *
 * @param <F> the kind of its parts
 */
public final class BlockField<F extends GridField> implements DistributedField {
  private final BlockGrid grid;

  /** One for each block, and then for the grid's empty ones. */
  final List<F> parts;

  /** Itself and the fields that it trades places with where a seam turns, by their axes. */
  Map<Axis, BlockField<?>> partners = Map.of();

  /** Whether an exchange relies on those partners. */
  boolean arePartnersFrozen;

  BlockField(BlockGrid grid, List<F> parts) {
    this.grid = grid;
    this.parts = parts;
  }

  /** Returns the grid that owns this field. */
  public BlockGrid grid() {
    return grid;
  }

  @Override
  public String name() {
    return parts.getFirst().name();
  }

  @Override
  public ScalarType type() {
    return parts.getFirst().type();
  }

  /** Returns the field's part on one of this rank's {@linkplain BlockGrid#blocks blocks}. */
  public F on(Grid block) {
    int index = block.gridState().space() instanceof IndexSpace.Block space ? space.index() : 0;
    if (index >= parts.size() || !parts.get(index).grid().equals(block)) {
      throw new IllegalArgumentException(
          "field \"%s\" has no part on the %s; give it one of its own grid's blocks()"
              .formatted(name(), block));
    }
    return parts.get(index);
  }

  /** Returns the field's parts on all of this rank's blocks, in their order. */
  public List<F> parts() {
    return parts.subList(0, grid.blocks().size());
  }

  /** Trades all values with a like field, as {@link GridField#swap} does on each block. */
  public void swap(BlockField<F> other) {
    if (!other.grid.equals(grid)) {
      throw new IllegalArgumentException(
          "fields \"%s\" and \"%s\" belong to different grids; swap fields of one"
              .formatted(name(), other.name()));
    }
    for (int n = 0; n < parts.size(); n++) {
      parts.get(n).swap(other.parts.get(n));
    }
  }

  @Override
  public void close() {
    parts.forEach(GridField::close);
    grid.fields.remove(this);
    for (BlockField<?> partner : partners.values()) {
      partner.partners = Map.of();
      partner.arePartnersFrozen = false;
    }
  }

  @Override
  public String toString() {
    return "field \"%s\" (%s, %s, on blocks)".formatted(name(), type(), parts.getFirst().layout());
  }
}
