package gcl.route;

import gcl.geometry.Axis;
import gcl.plan.Chunker;
import gcl.plan.Chunker.Grain;
import gcl.plan.Copy;
import java.lang.foreign.MemorySegment;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The fields that a plan works on. Others of the same shapes can take their places. */
public final class Binding {
  private final Purpose purpose;
  private final List<Shape> shapes;
  private final List<Grain> grains;
  private final Storage[] storages;
  private final MemorySegment[] memory;
  private final Set<Storage> seen = Collections.newSetFromMap(new IdentityHashMap<>());

  /** Binds fields, of which any two that a copy joins have the same order of axes. */
  public Binding(List<Storage> fields) {
    this(Purpose.EXCHANGE, fields, fields.stream().map(field -> field.shape().grain()).toList());
  }

  /** Binds two fields of any grids and orders of axes, for copies from place 0 into place 1. */
  public Binding(Storage source, Storage target) {
    this(
        Purpose.REDISTRIBUTION,
        List.of(source, target),
        List.of(tile(source.shape(), target.shape())));
  }

  private Binding(Purpose purpose, List<Storage> fields, List<Grain> grains) {
    this.purpose = purpose;
    this.grains = grains;
    shapes = fields.stream().map(Storage::shape).toList();
    storages = fields.toArray(Storage[]::new);
    memory = fields.stream().map(Storage::segment).toArray(MemorySegment[]::new);
  }

  /** Returns the shapes that the plan was made for. */
  public List<Shape> shapes() {
    return shapes;
  }

  /** Returns the size of these copies' cells. */
  public long bytes(List<Copy> copies) {
    return Chunker.bytes(copies, grains);
  }

  /** Returns the share of some stages of copies that is on the host, without any left empty. */
  public List<List<Copy>> hostShare(List<List<Copy>> stages) {
    return share(stages, false);
  }

  /** Puts a field in a place, if it is open and fits. The kernels' safety rests on this check. */
  @SuppressWarnings("ReferenceEquality") // a grid keeps one instance of each shape
  public void bind(int place, Storage field) {
    field.requireOpen();
    if (field.shape() != shapes.get(place)) {
      throw misfit(place, field);
    }
    if (storages[place] != field) { // a store would take the line from the ranks that read it
      if (field.shape().onDevice()) {
        DeviceLeg.requireDevice(field, storages[place].deviceMemory());
      }
      storages[place] = field;
      memory[place] = field.segment();
    }
  }

  /** Throws if a field is in two places, as a step that reads what it writes would apply twice. */
  public void requireDistinct() {
    seen.clear();
    for (Storage field : storages) {
      if (!seen.add(field)) {
        throw new IllegalArgumentException(
            field + " is named twice, and would be changed twice; name each field once");
      }
    }
  }

  /** Marks the fields as in use, or no longer so. */
  public void setInFlight(boolean inFlight) {
    storages[0].home().setInFlight(inFlight);
    for (Storage field : storages) {
      field.setInFlight(inFlight);
    }
  }

  /** Keeps the fields' pages on closing, as another rank may be left in the middle of a copy. */
  public void abandon() {
    for (Storage field : storages) {
      field.abandon();
    }
  }

  Purpose purpose() {
    return purpose;
  }

  List<List<Copy>> deviceShare(List<List<Copy>> stages) {
    return share(stages, true);
  }

  /** Returns how to cut and pack the copies out of each place. */
  List<Grain> grains() {
    return grains;
  }

  Storage storage(int place) {
    return storages[place];
  }

  MemorySegment[] memory() {
    return memory;
  }

  private List<List<Copy>> share(List<List<Copy>> stages, boolean onDevice) {
    Predicate<Copy> wanted = copy -> shapes.get(copy.field()).onDevice() == onDevice;
    return stages.stream()
        .map(stage -> stage.stream().filter(wanted).toList())
        .filter(stage -> !stage.isEmpty())
        .toList();
  }

  /**
   * The target's fastest axis follows the source's, so a chunk covers whole lines on both sides.
   */
  private static Grain tile(Shape source, Shape target) {
    Stream<Axis> axes =
        Stream.concat(source.layout().axes().stream().limit(1), target.layout().axes().stream());
    return new Grain(axes.distinct().toList(), source.cellBytes());
  }

  private static String holder(Storage field) {
    MemorySegment memory = field.segment();
    String segment = memory.isMapped() ? "mapped segment" : "native segment";
    return field.shape().access().checked() && !field.shape().onDevice()
        ? ": " + memory.heapBase().map(array -> array.getClass().getSimpleName()).orElse(segment)
        : "";
  }

  private IllegalArgumentException misfit(int place, Storage field) {
    String cause =
        field.home().equals(storages[place].home())
            ? "is (%s%s) but the %s was planned for (%s%s)"
                .formatted(
                    field.shape(),
                    holder(field),
                    purpose.noun,
                    shapes.get(place),
                    holder(storages[place]))
            : "belongs to another grid than the " + purpose.noun;
    return new IllegalArgumentException(
        "%s %s; plan %s %s for it".formatted(field, cause, purpose.article, purpose.noun));
  }
}
