package gcl.internal.exchange;

import gcl.geometry.Axis;
import gcl.internal.field.FieldSignature;
import gcl.internal.field.FieldStorage;
import gcl.internal.field.Hold;
import gcl.internal.plan.Chunker;
import gcl.internal.plan.Chunker.Grain;
import gcl.internal.plan.Copy;
import gcl.internal.runtime.OpenExchanges;
import java.lang.foreign.MemorySegment;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The fields that a plan works on. Others of the same shapes can take their places. */
public final class BoundFields implements OpenExchanges.Holder {
  private final Purpose purpose;
  private final List<FieldSignature> signatures;
  private final List<Grain> grains;
  private final FieldStorage[] storages;
  private final MemorySegment[] memory;
  private final Hold[] holds;
  private final Set<FieldStorage> seen = Collections.newSetFromMap(new IdentityHashMap<>());

  /**
   * Binds fields, of which any two that a copy joins have the same order of axes.
   *
   * @param holds what a split step holds of each, but for the library's own, which come last
   */
  public BoundFields(List<FieldStorage> fields, List<Hold> holds) {
    this(
        Purpose.EXCHANGE,
        fields,
        holds,
        fields.stream().map(field -> field.signature().grain()).toList());
  }

  /** Binds two fields of any grids and orders of axes, for copies from place 0 into place 1. */
  public BoundFields(FieldStorage source, FieldStorage target) {
    this(
        Purpose.REDISTRIBUTION,
        List.of(source, target),
        List.of(),
        List.of(tile(source.signature(), target.signature())));
  }

  private BoundFields(
      Purpose purpose, List<FieldStorage> fields, List<Hold> holds, List<Grain> grains) {
    this.holds = holds.toArray(Hold[]::new);
    this.purpose = purpose;
    this.grains = grains;
    signatures = fields.stream().map(FieldStorage::signature).toList();
    storages = fields.toArray(FieldStorage[]::new);
    memory = fields.stream().map(FieldStorage::segment).toArray(MemorySegment[]::new);
  }

  /** Returns the shapes that the plan was made for. */
  public List<FieldSignature> signatures() {
    return signatures;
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
  // A grid keeps one instance of each shape, and a field one of its segment.
  @SuppressWarnings({"ReferenceEquality", "MemorySegmentReferenceEquality"})
  public void bind(int place, FieldStorage field) {
    field.requireOpen();
    if (field.signature() != signatures.get(place)) {
      throw misfit(place, field);
    }
    if (place < holds.length && field.isInFlight()) {
      field.requireRoomFor(holds[place]);
    }
    // A store would take the line from the ranks that read it.
    if (storages[place] != field || memory[place] != field.segment()) {
      if (field.signature().onDevice()) {
        DeviceLeg.requireDevice(field, storages[place].deviceMemory());
      }
      storages[place] = field;
      memory[place] = field.segment();
    }
  }

  /** Throws if a field is in two places, as a step that reads what it writes would apply twice. */
  public void requireDistinct() {
    seen.clear();
    for (FieldStorage field : storages) {
      if (!seen.add(field)) {
        throw new IllegalArgumentException(
            field + " is named twice, and would be changed twice; name each field once");
      }
    }
  }

  @Override
  public void requireApart(String call, MemorySegment other, boolean writes) {
    for (int place = 0; place < holds.length; place++) {
      if (holds[place].forbids(memory[place], other, writes)) {
        throw storages[place].heldBy(holds[place], call);
      }
    }
  }

  /** Marks the fields as in use until {@link #release}. */
  void hold() {
    storages[0].gridState().stepBegins(this);
    for (int place = 0; place < holds.length; place++) {
      storages[place].hold(holds[place]);
    }
  }

  void release() {
    for (int place = 0; place < holds.length; place++) {
      storages[place].release(holds[place]);
    }
    storages[0].gridState().stepEnds(this);
  }

  /** Keeps the fields' pages on closing, as another rank may be left in the middle of a copy. */
  void abandon() {
    for (FieldStorage field : storages) {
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

  FieldStorage storage(int place) {
    return storages[place];
  }

  MemorySegment[] memory() {
    return memory;
  }

  private List<List<Copy>> share(List<List<Copy>> stages, boolean onDevice) {
    Predicate<Copy> wanted = copy -> signatures.get(copy.field()).onDevice() == onDevice;
    return stages.stream()
        .map(stage -> stage.stream().filter(wanted).toList())
        .filter(stage -> !stage.isEmpty())
        .toList();
  }

  /**
   * The target's fastest axis follows the source's, so a chunk covers whole lines on both sides.
   */
  private static Grain tile(FieldSignature source, FieldSignature target) {
    Stream<Axis> axes =
        Stream.concat(source.layout().axes().stream().limit(1), target.layout().axes().stream());
    return new Grain(axes.distinct().toList(), source.cellBytes());
  }

  private IllegalArgumentException misfit(int place, FieldStorage field) {
    FieldStorage bound = storages[place];
    if (field.gridState().equals(bound.gridState()) && field.describe().equals(bound.describe())) {
      return new IllegalArgumentException(
          ("%s has another function in its boundary than field \"%s\", whose place it takes; give both"
                  + " the same Boundary, or trade their contents with swap()")
              .formatted(field, bound.name()));
    }
    String cause =
        field.gridState().equals(bound.gridState())
            ? "is (%s) but the %s was planned for (%s)"
                .formatted(field.describe(), purpose.noun, bound.describe())
            : "belongs to another grid than the " + purpose.noun;
    return new IllegalArgumentException(
        "%s %s; plan %s %s for it".formatted(field, cause, purpose.article, purpose.noun));
  }
}
