package gcl.halo;

import gcl.internal.exchange.BoundFields;
import gcl.internal.exchange.PhaseTimer;
import gcl.internal.exchange.PhaseTimer.Phase;
import gcl.internal.plan.Copy;
import gcl.internal.plan.PeerCopies;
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
  static Volume of(ExchangePlan exchangePlan, BoundFields binding) {
    SortedMap<Integer, Long> sent = new TreeMap<>();
    long received = 0;
    for (PeerCopies traffic : exchangePlan.plan().remote()) {
      if (!traffic.outgoing().isEmpty()) {
        sent.put(traffic.peer(), binding.bytes(traffic.outgoing()));
      }
      received += binding.bytes(traffic.incoming());
    }
    List<Copy> local = exchangePlan.local().stream().filter(copy -> !copy.folds()).toList();
    return new Volume(Collections.unmodifiableSortedMap(sent), received, binding.bytes(local));
  }

  /** Returns the counters after this many steps. */
  Counters counters(long steps, PhaseTimer timer) {
    return new Counters(
        steps,
        timer.spent(Phase.PACK),
        timer.spent(Phase.SEND),
        timer.spent(Phase.WAIT),
        timer.spent(Phase.UNPACK),
        steps * sent.values().stream().mapToLong(Long::longValue).sum(),
        steps * received,
        steps * local,
        steps * sent.size());
  }
}
