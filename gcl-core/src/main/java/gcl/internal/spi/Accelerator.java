package gcl.internal.spi;

import gcl.grid.DeviceMode;
import gcl.internal.plan.Plan;
import gcl.memory.Layout;
import gcl.memory.ScalarType;
import java.util.List;
import java.util.NavigableMap;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** One rank's queue on one device. */
public interface Accelerator {
  /** Returns the programming interface, as the setting {@code device} spells it. */
  String api();

  /** Returns what the device calls itself, and says so if it is a CPU. */
  String name();

  /** Returns its number as the setting {@code device-index} counts, or -1 if it has none. */
  int index();

  /** Returns whether it computes in double precision. */
  boolean hasDoubles();

  /** Returns whether its floats are Java's: subnormals are kept, and all results rounded right. */
  boolean hasExactFloats();

  /** Returns the mode of the exchanges that are planned from now on. */
  DeviceMode mode();

  /** Changes the {@link #mode}, or throws on all ranks with why it cannot run here. */
  void use(DeviceMode mode);

  /**
   * Says that nothing reaches its fields but through its queue, so that an exchange may end before
   * the device has filled the ghosts. Collective.
   */
  void allowStreamOrder();

  /**
   * Returns the modes that an exchange among these ranks may take if it is planned now. The first
   * is the {@link #mode}, and if the user has named that, it is the only one. Collective.
   */
  List<DeviceMode> allowedModes(RankServices ranks);

  /** Allocates a field's memory, zeroed. Errors start with {@code owner}. */
  DeviceMemory allocate(String owner, ScalarType type, Layout layout);

  /** Takes a buffer of the user's for a field's memory. */
  DeviceMemory wrap(String owner, ScalarType type, Layout layout, Object buffer);

  /**
   * Connects a plan to its neighbours. Collective.
   *
   * @param fields gives the memory that is now bound in each place that the plan names
   * @param timer hears what a step is at
   * @param name completes "rank 2 waits for rank 3 in ..."
   */
  DeviceExecutor connect(
      RankServices ranks,
      Plan plan,
      DeviceMode mode,
      NavigableMap<Integer, Supplier<DeviceMemory>> fields,
      Consumer<Phase> timer,
      String name);

  /**
   * Compiles a kernel, or throws {@link IllegalArgumentException}. All who load the same share it,
   * and with it the arguments that are set.
   */
  LoadedKernel load(String source, String name);

  /** Returns what reduces its fields, which is the same at each call. */
  DeviceReducer reducer();

  /** Returns the object of this type that the programming interface knows the device by. */
  <T> T handle(Class<T> type);

  /**
   * Runs a step so many times. It calls nothing but the library, so the device may gather what the
   * steps queue, and replay that. All ranks of an exchange that it runs do so inside this call.
   */
  void repeat(int times, Runnable step);

  /** Waits for all that is in the queue. */
  void finish();

  /** Finishes, and frees all that is still open on the device. */
  void close();
}
