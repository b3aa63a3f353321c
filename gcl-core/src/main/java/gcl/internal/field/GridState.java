package gcl.internal.field;

import gcl.comm.Communicator;
import gcl.grid.DeviceMode;
import gcl.internal.runtime.GroupCommunicator;
import gcl.internal.runtime.OpenExchanges;
import gcl.internal.runtime.RankContext;
import gcl.internal.runtime.SharedDevice;
import gcl.internal.spi.Accelerator;
import gcl.internal.spi.RankLock;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.WeakHashMap;
import java.util.function.Supplier;

/** The inside of a grid: what its fields and exchanges have in common, and the list of them. */
public final class GridState {
  private final GroupCommunicator communicator;
  private final RankContext self;
  private final Map<FieldSignature, WeakReference<FieldSignature>> signatures = new WeakHashMap<>();

  private final Map<Object, DeviceMode> tunedModes = new HashMap<>();
  private final Map<Object, Communicator> parts = new HashMap<>();
  private final SequencedMap<Object, Runnable> owned = new LinkedHashMap<>();
  private final Map<Class<?>, Object> attachments = new HashMap<>();
  private GridState first = this;

  private IndexSpace space;
  private Optional<Accelerator> device = Optional.empty();
  private boolean closed;

  public GridState(GroupCommunicator communicator, IndexSpace space) {
    this.communicator = communicator;
    this.space = space;
    this.self = communicator.context();
    self.leakTracker().opened(this, "a grid, mesh or set of particles");
  }

  public GroupCommunicator communicator() {
    return communicator;
  }

  public IndexSpace space() {
    return space;
  }

  /** Puts the fields that are made from now on on a device, which it releases on closing. */
  public void use(SharedDevice shared) {
    device = Optional.of(shared.accelerator());
    own(
        shared,
        () -> {
          disown(shared);
          shared.release();
        });
  }

  /** Does the same with a device that the grid of its block releases. */
  public void borrow(SharedDevice shared) {
    device = Optional.of(shared.accelerator());
  }

  /** Returns where its fields lie, if that is not the host. */
  public Optional<Accelerator> device() {
    return device;
  }

  /** Has the exchanges of a mesh that are planned from now on follow these lists. */
  public void follow(IndexLists lists) {
    requireOpen();
    space = new IndexSpace.Elements(space.owned().x1(), lists, space.ids(), space.activeCells());
  }

  /** Returns the modes that tuning has settled on, by a key that is the same on all ranks. */
  public Map<Object, DeviceMode> tunedModes() {
    return tunedModes;
  }

  /**
   * Returns a communicator that lasts as long as the grid. The first call with a key makes it, and
   * is collective.
   */
  public Communicator part(Object key, Supplier<Communicator> split) {
    return parts.computeIfAbsent(
        key,
        _ -> {
          Communicator part = split.get();
          own(part, part::close);
          return part;
        });
  }

  /** Makes this a later block of the same grid as another, which closes after it. */
  public void setFirstBlock(GridState firstBlock) {
    first = firstBlock;
  }

  /** Returns the state of the rank's first block, which on any other grid is this. */
  public GridState firstBlock() {
    return first;
  }

  /** Returns what another package keeps with the grid. The first call with a type makes it. */
  public synchronized <T> T attachment(Class<T> type, Supplier<T> make) {
    return type.cast(attachments.computeIfAbsent(type, _ -> make.get()));
  }

  /** Has {@link #close} run {@code closer}, unless the resource is disowned before. */
  public synchronized void own(Object resource, Runnable closer) {
    owned.put(resource, closer);
  }

  /** Returns its open resources of a type, oldest first. */
  synchronized <T> List<T> resources(Class<T> type) {
    return owned.keySet().stream().filter(type::isInstance).map(type::cast).toList();
  }

  /** Forgets a resource that has been closed. */
  public synchronized void disown(Object resource) {
    owned.remove(resource);
  }

  /** Throws if the grid has been closed. */
  public void requireOpen() {
    if (closed) {
      throw new IllegalStateException(
          "rank %d: the grid is closed; use it inside its try block"
              .formatted(communicator.rank()));
    }
  }

  /** Closes the resources, the newest first, or none of them if an exchange is in flight. */
  public synchronized void close() {
    try (RankLock _ = self.enter()) {
      if (self.openExchanges().anyOn(this)) {
        throw new IllegalStateException(
            "rank %d: an exchange on the grid has begun and not ended; call end() first"
                .formatted(communicator.rank()));
      }
      new ArrayList<>(owned.reversed().values()).forEach(Runnable::run);
      closed = true;
      self.leakTracker().closed(this);
    }
  }

  OpenExchanges openExchanges() {
    return self.openExchanges();
  }

  /** Returns the one instance of a shape that the grid's fields and plans use. */
  synchronized FieldSignature intern(FieldSignature signature) {
    WeakReference<FieldSignature> known = signatures.get(signature);
    FieldSignature instance = known == null ? null : known.get();
    if (instance == null) {
      signatures.put(signature, new WeakReference<>(signature));
    }
    return instance == null ? signature : instance;
  }
}
