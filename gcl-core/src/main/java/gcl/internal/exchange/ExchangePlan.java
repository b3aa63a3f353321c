package gcl.internal.exchange;

import gcl.halo.Route;
import gcl.internal.checking.CheckedCells;
import gcl.internal.field.FieldStorage;
import gcl.internal.field.Hold;
import gcl.internal.plan.Blocks;
import gcl.internal.plan.Copy;
import gcl.internal.plan.CopyRegion;
import gcl.internal.plan.Plan;
import gcl.internal.runtime.Agreement;
import gcl.internal.runtime.GroupCommunicator;
import gcl.internal.settings.Setting;
import gcl.internal.settings.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * What an {@link Exchange} is to run, as all ranks have agreed on it.
 *
 * @param communicator numbers the plan's peers. It is the fields' own, unless it couples two grids
 * @param name completes "rank 2 waits for rank 3 in ..."
 * @param fields by their places in the plan: the solver's, and then any of the exchange's own
 * @param holds what a split step holds of each of the solver's fields
 * @param pattern equal, on all ranks at once, for exchanges that move the same cells of like fields
 * @param checkedCells is asked only in the checking mode, and may be collective
 */
public record ExchangePlan(
    Kind kind,
    GroupCommunicator communicator,
    String name,
    List<FieldStorage> fields,
    List<Hold> holds,
    Plan plan,
    List<String> pattern,
    Supplier<CheckedCells> checkedCells) {
  /** What a plan is for. */
  public enum Kind {
    HALO,
    REVERSE,
    REDISTRIBUTION,
    /** A redistribution whose fields may differ from rank to rank. */
    COUPLING,
    /** A redistribution that runs just once. */
    SINGLE_COPY;

    boolean isRedistribution() {
      return this != HALO && this != REVERSE;
    }

    /** Returns the call that runs a step. */
    String call(boolean split) {
      return (split ? "begin()" : isRedistribution() ? "run()" : "exchange()")
          + (this == REVERSE ? " in reverse" : "");
    }
  }

  /** Throws on all ranks unless they state the same facts and would choose routes alike. */
  public static void requireAgreement(GroupCommunicator comm, List<String> facts) {
    Settings settings = comm.context().settings();
    List<String> all = new ArrayList<>(facts);
    all.add("the route " + settings.get(Setting.ROUTE).map(Route::toString).orElse("auto"));
    all.add("shared memory " + (settings.sharesMemory() ? "on" : "off"));
    Agreement.require(comm, all);
  }

  /** Returns a grid as such facts. */
  public static List<String> facts(String subject, Blocks blocks) {
    List<String> facts = new ArrayList<>(blocks.facts());
    facts.set(0, subject + " " + facts.getFirst());
    return facts;
  }

  /** Returns the size of copies out of this rank's fields. */
  public long bytesFrom(List<Copy> copies) {
    return copies.stream().map(Copy::source).mapToLong(this::bytes).sum();
  }

  /** Returns the size of copies into this rank's fields. */
  public long bytesInto(List<Copy> copies) {
    return copies.stream().map(Copy::target).mapToLong(this::bytes).sum();
  }

  /** Returns the plan for the fields on a device, or for the others. */
  Plan share(boolean onDevice) {
    return plan.only(place -> fields.get(place).signature().onDevice() == onDevice);
  }

  private long bytes(CopyRegion region) {
    return fields.get(region.field()).signature().bytes(region);
  }
}
