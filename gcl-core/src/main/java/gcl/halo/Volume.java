package gcl.halo;

import gcl.plan.Copy;
import gcl.plan.Traffic;
import gcl.route.Binding;
import gcl.route.Meter;
import gcl.route.Meter.Phase;
import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The bytes that one step of an exchange moves on this rank.
 *
 * @param sent by the rank that gets them
 */
record Volume(SortedMap<Integer, Long> sent, long received, long local) {
  static Volume of(Blueprint blueprint, Binding binding) {
    SortedMap<Integer, Long> sent = new TreeMap<>();
    long received = 0;
    for (Traffic traffic : blueprint.plan().remote()) {
      if (!traffic.outgoing().isEmpty()) {
        sent.put(traffic.peer(), binding.bytes(traffic.outgoing()));
      }
      received += binding.bytes(traffic.incoming());
    }
    List<Copy> local = blueprint.local().stream().filter(copy -> !copy.folds()).toList();
    return new Volume(Collections.unmodifiableSortedMap(sent), received, binding.bytes(local));
  }

  /** Returns the counters after this many steps. */
  Counters counters(long steps, Meter meter) {
    return new Counters(
        steps,
        meter.spent(Phase.PACK),
        meter.spent(Phase.SEND),
        meter.spent(Phase.WAIT),
        meter.spent(Phase.UNPACK),
        steps * sent.values().stream().mapToLong(Long::longValue).sum(),
        steps * received,
        steps * local,
        steps * sent.size());
  }
}
