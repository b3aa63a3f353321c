package gcl.global;

import gcl.geometry.Box;
import gcl.grid.BlockField;
import gcl.grid.DistributedField;
import gcl.internal.runtime.GroupCommunicator;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * The description of a redistribution between parts of two fields, or between fields on different
 * communicators, from {@link Redistribution#among}. Each rank names the sides that it has. It is
 * immutable: each method returns a copy.
 *
 * {@snippet :
 * RedistributionSpec coupling = Redistribution.among(world);
 * Redistribution heat = isOcean ? coupling.from(sst).plan() : coupling.to(surface).plan();
 * }
 */
public final class RedistributionSpec {
  private final GroupCommunicator comm;
  private final Optional<Selected> source;
  private final Optional<Selected> target;

  /** A field, and the one box of one tile that takes part unless all of it does. */
  record Selected(DistributedField field, OptionalInt tile, Optional<Box> box) {}

  RedistributionSpec(GroupCommunicator comm, Optional<Selected> source, Optional<Selected> target) {
    this.comm = comm;
    this.source = source;
    this.target = target;
  }

  /** Copies from all points of a field. All ranks of its grid say so. */
  public RedistributionSpec from(DistributedField field) {
    return from(new Selected(field, OptionalInt.empty(), Optional.empty()));
  }

  /**
   * Copies from a box of a field's points. The box may run on across a periodic edge, with the
   * indices that ghosts would have there.
   */
  public RedistributionSpec from(DistributedField field, Box box) {
    return from(new Selected(field, OptionalInt.empty(), Optional.of(box)));
  }

  /** Copies from a box of one tile. */
  public RedistributionSpec from(BlockField<?> field, int tile, Box box) {
    return from(new Selected(field, OptionalInt.of(tile), Optional.of(box)));
  }

  /** Copies to all points of a field. All ranks of its grid say so. */
  public RedistributionSpec to(DistributedField field) {
    return to(new Selected(field, OptionalInt.empty(), Optional.empty()));
  }

  /** Copies to a box of a field's points, which has the source's size but may lie elsewhere. */
  public RedistributionSpec to(DistributedField field, Box box) {
    return to(new Selected(field, OptionalInt.empty(), Optional.of(box)));
  }

  /** Copies to a box of one tile. */
  public RedistributionSpec to(BlockField<?> field, int tile, Box box) {
    return to(new Selected(field, OptionalInt.of(tile), Optional.of(box)));
  }

  /**
   * Plans the copy, and copies nothing yet. It is collective over the communicator of {@code
   * among}, and fails on all of its ranks if the two sides do not fit.
   */
  public Redistribution plan() {
    return comm.collective("Redistribution.plan", () -> Coupling.plan(comm, source, target));
  }

  private RedistributionSpec from(Selected points) {
    return new RedistributionSpec(comm, Optional.of(points), target);
  }

  private RedistributionSpec to(Selected points) {
    return new RedistributionSpec(comm, source, Optional.of(points));
  }
}
