package gcl.gpu.exchange;

import gcl.gpu.driver.HostTransfers;
import gcl.internal.plan.Copy;
import java.util.List;
import java.util.stream.Stream;

/** The links that a step sends through buffers, and the moves to and from those. */
record Ports(List<DeviceLink> links, DeviceFields fields) {
  /** Returns the moves into the outboxes, and these copies within the rank. */
  List<DeviceMove> packing(List<Copy> local) {
    return Stream.concat(
            links.stream()
                .flatMap(
                    link ->
                        DeviceMove.packing(link.copies().outgoing(), fields, link.outbox())
                            .stream()),
            DeviceMove.direct(local, fields, fields).stream())
        .toList();
  }

  List<DeviceMove> unpacking() {
    return links.stream()
        .flatMap(
            link -> DeviceMove.unpacking(link.copies().incoming(), link.inbox(), fields).stream())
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
