package gcl.gpu.exchange;

import gcl.gpu.driver.HostTransfers;
import gcl.gpu.exchange.DeviceFields.FieldSlot;
import gcl.internal.plan.Copy;
import gcl.internal.plan.CopyRegion;
import gcl.internal.plan.StridedCopy;
import gcl.internal.plan.StridedView;
import java.util.ArrayList;
import java.util.List;

/** The links that a step sends through buffers, and the moves to and from those. */
record BufferedLinks(List<DeviceLink> links, DeviceFields fields) {
  /** Returns the moves into the outboxes, and these copies within the rank. */
  List<DeviceMove> packing(List<Copy> local) {
    List<DeviceMove> moves = new ArrayList<>();
    links.forEach(link -> moves.addAll(buffered(link.copies().outgoing(), link.outbox(), true)));
    moves.addAll(DeviceMove.direct(local, fields, fields));
    return moves;
  }

  List<DeviceMove> unpacking() {
    return links.stream()
        .flatMap(link -> buffered(link.copies().incoming(), link.inbox(), false).stream())
        .toList();
  }

  /** Returns whether any link's cells are copied through host memory. */
  boolean isStaged() {
    return links.stream().anyMatch(link -> link.outbox().isStaged() || link.inbox().isStaged());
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

  private List<DeviceMove> buffered(List<Copy> copies, Slot buffer, boolean packs) {
    List<DeviceMove> moves = new ArrayList<>();
    long offset = 0;
    for (Copy copy : copies) {
      CopyRegion region = packs ? copy.source() : copy.target();
      FieldSlot field = fields.get(region.field());
      Slot from = packs ? field : buffer;
      Slot to = packs ? buffer : field;
      var face = DeviceMove.Face.of(region, field.layout());
      StridedView cells = fields.view(region);
      StridedView packed = cells.packedAt(offset / field.type().bytes());
      for (StridedCopy values :
          StridedCopy.between(packs ? cells : packed, packs ? packed : cells)) {
        moves.add(new DeviceMove(field.type(), Copy.Operator.REPLACE, values, from, to, face));
      }
      offset += fields.bytes(region);
    }
    return moves;
  }
}
