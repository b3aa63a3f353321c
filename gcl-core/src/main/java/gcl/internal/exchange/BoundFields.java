package gcl.internal.exchange;

import gcl.internal.field.FieldSignature;
import gcl.internal.field.FieldStorage;
import gcl.internal.field.GridState;
import gcl.internal.field.Hold;
import gcl.internal.os.SharedSlab;
import gcl.internal.runtime.OpenExchanges;
import gcl.internal.spi.DeviceMemory;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** The fields that a plan works on. Others with the same signatures can take their places. */
public final class BoundFields implements OpenExchanges.Holder {
  private final boolean redistributes;
  private final List<FieldSignature> signatures;
  private final List<GridState> grids;
  private final FieldStorage[] storages;
  private final MemorySegment[] memory;
  private final Hold[] holds;
  private final boolean anyOnDevice;
  private final OpenExchanges openExchanges;
  private final Set<FieldStorage> seen = Collections.newSetFromMap(new IdentityHashMap<>());

  BoundFields(ExchangePlan plan) {
    List<FieldStorage> fields = plan.fields();
    redistributes = plan.kind().isRedistribution();
    signatures = fields.stream().map(FieldStorage::signature).toList();
    grids = fields.stream().map(FieldStorage::gridState).distinct().toList();
    storages = fields.toArray(FieldStorage[]::new);
    memory = fields.stream().map(FieldStorage::segment).toArray(MemorySegment[]::new);
    holds = plan.holds().toArray(Hold[]::new);
    openExchanges = plan.communicator().context().openExchanges();
    List<FieldStorage> onDevice =
        fields.stream().filter(field -> field.signature().onDevice()).toList();
    anyOnDevice = !onDevice.isEmpty();
    onDevice.forEach(field -> requireSameDevice(field, onDevice.getFirst()));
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
        requireSameDevice(field, storages[place]);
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

  @Override
  public boolean liesOn(Object grid) {
    return grids.contains(grid);
  }

  /** Returns the signatures that the plan was made for. */
  List<FieldSignature> signatures() {
    return signatures;
  }

  List<GridState> grids() {
    return grids;
  }

  /** Returns the memory of the host's fields, in an array that follows {@link #bind}. */
  MemorySegment[] memory() {
    return memory;
  }

  /** Returns where the host's other processes find the field that is now in a place. */
  Optional<SharedSlab.Location> location(int place) {
    return storages[place].buffer().location;
  }

  /** Returns the solver's fields, in a list that follows {@link #bind}. */
  List<FieldStorage> userFields() {
    return Arrays.asList(storages).subList(0, holds.length);
  }

  /** Returns the places of the fields on a device, each with what gives its present memory. */
  NavigableMap<Integer, Supplier<DeviceMemory>> onDevice() {
    NavigableMap<Integer, Supplier<DeviceMemory>> places = new TreeMap<>();
    IntStream.range(0, storages.length)
        .filter(place -> signatures.get(place).onDevice())
        .forEach(place -> places.put(place, () -> storages[place].deviceMemory()));
    return places;
  }

  /** Gives the device what the host has set in its fields, before a step changes them there. */
  void moveToDevice() {
    for (int place = 0; anyOnDevice && place < holds.length; place++) {
      if (storages[place].signature().onDevice()) {
        var _ = storages[place].deviceMemoryToWrite();
      }
    }
  }

  /** Marks the fields as in use until {@link #release}. */
  void hold() {
    openExchanges.add(this);

    for (int place = 0; place < holds.length; place++) {
      storages[place].hold(holds[place]);
    }
  }

  void release() {
    for (int place = 0; place < holds.length; place++) {
      storages[place].release(holds[place]);
    }

    openExchanges.remove(this);
  }

  /** Keeps the fields' pages on closing, as another rank may be left in the middle of a copy. */
  void abandon() {
    for (FieldStorage field : storages) {
      field.abandon();
    }
  }

  private static void requireSameDevice(FieldStorage field, FieldStorage other) {
    if (!field.deviceMemory().device().equals(other.deviceMemory().device())) {
      throw new IllegalArgumentException(
          "%s is on another Device than field \"%s\"; give a plan the fields of one device"
              .formatted(field, other.name()));
    }
  }

  private IllegalArgumentException misfit(int place, FieldStorage field) {
    FieldStorage bound = storages[place];
    if (field.gridState().equals(bound.gridState()) && field.describe().equals(bound.describe())) {
      return new IllegalArgumentException(
          ("%s has another function in its boundary than field \"%s\", whose place it takes; give both"
                  + " the same Boundary, or trade their contents with swap()")
              .formatted(field, bound.name()));
    }
    String noun = redistributes ? "redistribution" : "exchange";
    String cause =
        field.gridState().equals(bound.gridState())
            ? "is (%s) but the %s was planned for (%s)"
                .formatted(field.describe(), noun, bound.describe())
            : "belongs to another grid than the " + noun;
    return new IllegalArgumentException(
        "%s %s; plan %s for it".formatted(field, cause, (redistributes ? "a " : "an ") + noun));
  }
}
