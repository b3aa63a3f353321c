package gcl.particle;

import gcl.grid.FieldSpec;
import gcl.grid.GridField;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;

/**
 * A copy of the owned particles as fields, for files, gathers and reductions. It does not follow
 * later changes of the particles. Closing it closes its fields.
 *
 * {@snippet :
 * try (ParticleSnapshot now = dust.snapshot(id)) {
 *   out.append(time, now.field(dust.positions()));
 * }
 * }
 */
public final class ParticleSnapshot implements AutoCloseable {
  private final Map<ParticleAttribute<?>, GridField> fields = new HashMap<>();
  private final Runnable closer;

  /** Copies all attributes to fields whose owned cells are as many as the owned particles. */
  ParticleSnapshot(Particles particles, Function<String, FieldSpec> specs, Runnable closer) {
    this.closer = closer;
    for (ParticleAttribute<?> attribute : particles.attributes()) {
      GridField field =
          specs.apply(attribute.name()).components(attribute.components()).of(attribute.type());
      field.segment().copyFrom(attribute.column().rows(0, particles.owned()).segment());
      fields.put(attribute, field);
    }
  }

  /** Returns the copy of an attribute, which has its name, type and components. */
  public GridField field(ParticleAttribute<?> attribute) {
    GridField field = fields.get(attribute);
    if (field == null) {
      throw new IllegalArgumentException(
          "the snapshot has no "
              + attribute
              + "; give one that its particles had when it was taken");
    }
    return field;
  }

  /** Frees the copies, with no wait for other ranks. */
  @Override
  public void close() {
    closer.run();
  }
}
