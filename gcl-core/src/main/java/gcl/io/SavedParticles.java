package gcl.io;

import gcl.grid.Grid;
import gcl.grid.GridField;
import gcl.internal.field.ComponentWords;
import gcl.internal.field.FieldStorage;
import gcl.internal.field.GridAccess;
import gcl.internal.field.HostView;
import gcl.internal.field.RawValues;
import gcl.internal.runtime.GroupCommunicator;
import gcl.internal.runtime.ItemRouter;
import gcl.particle.ParticleAttribute;
import gcl.particle.Particles;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * A set of particles in a checkpoint. Each attribute is a variable, {@code NAME_ATTRIBUTE}, that
 * lists the particles rank after rank, and a file attribute has their number.
 */
record SavedParticles(String name, Particles particles) {
  /** Returns the name of the file attribute. */
  String countName() {
    return CheckpointFormat.PARTICLES + name;
  }

  String variableName(ParticleAttribute<?> attribute) {
    return name + "_" + attribute.name();
  }

  /**
   * Replaces all particles with the saved ones, each on the rank that owns its position. They keep
   * the order of the file. Collective.
   *
   * @param reader fills fields from the variables of these names, or throws on all ranks
   */
  void restore(CollectiveErrors errors, int count, Consumer<Map<String, GridField>> reader) {
    if (count == 0) {
      particles.removeIf(_ -> true);
      return;
    }
    try (Grid line = Grid.of(count).open(particles.communicator())) {
      Map<String, GridField> fields = new HashMap<>();
      for (ParticleAttribute<?> each : particles.attributes()) {
        String variable = variableName(each);
        fields.put(variable, line.field(variable).components(each.components()).of(each.type()));
      }
      reader.accept(fields);
      Function<ParticleAttribute<?>, GridField> saved =
          attribute -> Objects.requireNonNull(fields.get(variableName(attribute)));
      int[] owners = errors.fromEach(() -> owners(saved.apply(particles.positions())));
      var router = new ItemRouter(GroupCommunicator.of(line.communicator()), owners);
      particles.removeIf(_ -> true);
      particles.add(Math.toIntExact(router.arriving()));
      particles.attributes().forEach(each -> deliver(saved.apply(each), router, each));
    }
    particles.migrate(); // which now only wraps the positions
  }

  private int[] owners(GridField positions) {
    double[] all = positions.segment().toArray(ValueLayout.JAVA_DOUBLE);
    int axes = positions.layout().components();
    return IntStream.range(0, all.length / axes)
        .map(n -> particles.owner(Arrays.copyOfRange(all, n * axes, (n + 1) * axes)))
        .toArray();
  }

  private static void deliver(GridField saved, ItemRouter router, ParticleAttribute<?> attribute) {
    FieldStorage storage = GridAccess.storage(saved);
    MemorySegment array = attribute.segment();
    int width = attribute.components();
    try (HostView view = HostView.of(storage)) {
      for (int component = 0; component < width; component++) {
        long[] words = router.send(ComponentWords.read(view, storage.signature(), component));
        for (int n = 0; n < words.length; n++) {
          RawValues.set(array, (long) n * width + component, attribute.type(), words[n]);
        }
      }
    }
  }
}
