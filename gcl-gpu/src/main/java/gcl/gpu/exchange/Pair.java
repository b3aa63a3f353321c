package gcl.gpu.exchange;

import gcl.gpu.driver.Buffer;
import gcl.gpu.driver.Driver;
import gcl.gpu.driver.HostMemory;
import gcl.internal.os.NativeBuffer;
import gcl.internal.runtime.Group;
import gcl.internal.transport.SharedHeap;
import gcl.internal.transport.SharedMemory;
import gcl.internal.transport.SharedMemory.Offer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** This rank and one other, finding out what they can share. Both make the same calls. */
record Pair(Group group, int peer) {
  static final String PURPOSE = "planning an exchange of device fields";

  private static final int TICKET_WORDS = 8;

  /** The neighbour's inboxes, and its fields if this rank's kernels can read them as their own. */
  record Reach(List<Buffer> outboxes, Optional<DeviceFields> twin) {}

  /** What a rank shows to another thread. */
  private record Shown(Object context, List<Buffer> inboxes, DeviceFields fields) {}

  boolean isLower() {
    return group.rank() < peer;
  }

  boolean onOneHost() {
    return group.self().transport().sharedMemory().reaches(group.worldRank(peer));
  }

  /** Returns zeroed pages that both see, or on both sides nothing. */
  Optional<HostMemory> share(long bytes) {
    SharedMemory memory = group.self().transport().sharedMemory();
    long room = HostMemory.roomFor(bytes);
    Optional<Offer> offer = isLower() ? memory.offer(room) : Optional.empty();
    long[] theirs = swap(offer.map(own -> new long[] {1, own.handle()}).orElse(new long[2]));
    Optional<NativeBuffer> block =
        theirs[0] == 1
            ? memory.attach(group.worldRank(peer), theirs[1], room)
            : offer.map(Offer::block);
    boolean shared = both(block.isPresent());
    offer.ifPresent(own -> own.withdraw().run());
    if (!shared) {
      block.ifPresent(NativeBuffer::close);
    }
    return block.filter(_ -> shared).map(HostMemory::pagesIn);
  }

  /** Opens each side's inboxes to the other's kernels, or on both sides gives nothing. */
  Optional<Reach> reach(Driver driver, List<Buffer> inboxes, DeviceFields fields) {
    List<Buffer> outboxes = new ArrayList<>();
    Optional<DeviceFields> twin = Optional.empty();
    Optional<SharedHeap> heap = group.self().transport().sharedHeap();
    if (heap.isPresent()) {
      long handle = heap.get().put(new Shown(driver.context(), inboxes, fields));
      Shown theirs = heap.get().take(swap(new long[] {handle})[0], Shown.class);
      theirs.inboxes.forEach(box -> driver.reach(box, theirs.context).ifPresent(outboxes::add));
      // Each rank would read a buffer while its owner writes the ghosts in it. OpenCL leaves that
      // undefined, so it takes a device whose buffers are known to be plain memory.
      boolean readable = driver.traits().coherent() && theirs.context.equals(driver.context());
      twin = Optional.of(theirs.fields).filter(_ -> readable);
    } else {
      for (Buffer inbox : inboxes) {
        Optional<long[]> ticket = driver.ticket(inbox);
        long[] theirs = swap(Arrays.copyOf(ticket.orElse(new long[0]), TICKET_WORDS));
        if (both(ticket.isPresent())) {
          driver.redeem(theirs).ifPresent(outboxes::add);
        }
      }
    }
    if (both(outboxes.size() == inboxes.size())) {
      return Optional.of(new Reach(outboxes, twin));
    }
    outboxes.forEach(Buffer::close);
    swap(new long[1]); // neither frees its inboxes while the other has one open
    return Optional.empty();
  }

  private boolean both(boolean own) {
    return swap(new long[] {own ? 1 : 0})[0] == 1 && own;
  }

  private long[] swap(long[] words) {
    return group.swap(new int[] {peer}, new long[][] {words}, PURPOSE)[0];
  }
}
