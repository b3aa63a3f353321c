package gcl.gpu.route;

import gcl.gpu.driver.HostTransfers;
import gcl.plan.Copy;
import java.util.List;
import java.util.stream.Stream;

/** The links that a step sends through buffers, and the moves to and from those. */
record Ports(List<Link> links, Fields fields) {
  /** Returns the moves into the outboxes, and these copies within the rank. */
  List<Move> packing(List<Copy> local) {
    return Stream.concat(
            links.stream()
                .flatMap(
                    link ->
                        Move.packing(link.traffic().outgoing(), fields, link.outbox()).stream()),
            Move.direct(local, fields, fields).stream())
        .toList();
  }

  List<Move> unpacking() {
    return links.stream()
        .flatMap(link -> Move.unpacking(link.traffic().incoming(), link.inbox(), fields).stream())
        .toList();
  }

  /** Returns whether any link's cells are copied through host memory. */
  boolean isStaged() {
    return links.stream().anyMatch(link -> link.outbox().isStaged());
  }

  void deliver(HostTransfers transfers, long step) {
    for (int n = 0; n < links.size(); n++) {
      links.get(n).outbox().deliver(transfers, step);
    }
  }

  void collect(HostTransfers transfers, long step) {
    for (int n = 0; n < links.size(); n++) {
      links.get(n).inbox().collect(transfers, step);
    }
  }
}
