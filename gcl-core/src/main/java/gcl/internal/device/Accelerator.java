package gcl.internal.device;

import gcl.comm.Communicator;
import gcl.internal.plan.BoundaryPlan;
import gcl.internal.plan.Copy;
import gcl.internal.plan.Plan;
import gcl.memory.Layout;
import gcl.memory.ScalarType;
import java.time.Duration;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;

/** One rank's queue on one device. A {@code mode} is a value of the setting of that name. */
public interface Accelerator {
  /** Returns the programming interface, as the setting {@code device} spells it. */
  String api();

  /** Returns what the device calls itself, and says so if it is a CPU. */
  String name();

  /** Returns the mode of the exchanges that are planned from now on. */
  String mode();

  /** Returns why a mode cannot run here, if so. The answer is the same on all ranks. */
  Optional<String> refusal(String mode);

  /** Changes the {@link #mode}, or throws its {@link #refusal}. */
  void use(String mode);

  /** Has later exchanges launch once for each face and field, as hand-written solvers do. */
  void launchPerFace(boolean on);

  /**
   * Has the device's own waits in later exchanges end after this long. At first they follow the
   * setting {@code timeout}, as the host's waits do.
   */
  void timeOutAfter(Duration limit);

  /** Allocates a field's memory, zeroed. Errors start with {@code owner}. */
  DeviceMemory allocate(String owner, ScalarType type, Layout layout);

  /** Takes a buffer of the user's for a field's memory. */
  DeviceMemory wrap(String owner, ScalarType type, Layout layout, Object buffer);

  /**
   * Connects a plan to its neighbours. Collective.
   *
   * @param stages the copies within the rank that follow the plan, one list after another
   * @param walls the physical boundaries, which come before and after all that
   * @param fields the memory of each field that the plan names, by its place
   * @param name completes "rank 2 waits for rank 3 in ..."
   */
  Executor connect(
      Communicator comm,
      Plan plan,
      List<List<Copy>> stages,
      BoundaryPlan walls,
      NavigableMap<Integer, DeviceMemory> fields,
      String name);

  /** Returns the object of this type that the programming interface knows the device by. */
  <T> T handle(Class<T> type);

  /** Waits for all that is in the queue. */
  void finish();

  /** Finishes, and frees all that is still open on the device. */
  void close();
}
