package gcl.gpu.exchange;

import gcl.gpu.driver.Buffer;
import gcl.gpu.driver.Driver;
import gcl.gpu.driver.HostMemory;
import gcl.internal.spi.RankServices;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** This rank and one other, finding out what they can share. Both make the same calls. */
record PeerHandshake(RankServices ranks, int peer) {
  static final String PURPOSE = "planning an exchange of device fields";

  private static final int HANDLE_WORDS = 8;

  /** The neighbour's inboxes, and its fields if this rank's kernels can read them as their own. */
  record Reach(List<Buffer> outboxes, Optional<DeviceFields> twin) {}

  /** What a rank offers to another thread. */
  private record Offer(Object context, List<Buffer> inboxes, DeviceFields fields) {}

  boolean isLower() {
    return ranks.communicator().rank() < peer;
  }

  boolean onOneHost() {
    return ranks.peers(PURPOSE).isOnHost(peer);
  }

  /** Returns zeroed pages that both see, or on both sides nothing. The lower rank brings them. */
  Optional<HostMemory> share(long bytes) {
    long[] room = {HostMemory.roomFor(bytes)};
    long[] token = {1};
    return ranks
        .peers(PURPOSE)
        .share(new int[] {peer}, isLower() ? room : token, isLower() ? token : room)
        .getFirst()
        .map(
            both -> {
              (isLower() ? both.other() : both.own()).close();
              return HostMemory.pagesIn(isLower() ? both.own() : both.other());
            });
  }

  /** Opens each side's inboxes to the other's kernels, or on both sides gives nothing. */
  Optional<Reach> reach(Driver driver, List<Buffer> inboxes, DeviceFields fields) {
    List<Buffer> outboxes = new ArrayList<>();
    Optional<DeviceFields> twin = Optional.empty();
    if (ranks.isOneProcess()) {
      List<Offer> own = List.of(new Offer(driver.context(), inboxes, fields));
      Offer theirs =
          ranks.peers(PURPOSE).swapObjects(new int[] {peer}, own, Offer.class).getFirst();
      theirs.inboxes.forEach(box -> driver.reach(box, theirs.context).ifPresent(outboxes::add));
      // Each rank would read a buffer while its owner writes the ghosts in it. OpenCL leaves that
      // undefined, so it takes a device whose buffers are known to be plain memory.
      boolean readable = driver.traits().coherent() && theirs.context.equals(driver.context());
      twin = Optional.of(theirs.fields).filter(_ -> readable);
    } else {
      for (Buffer inbox : inboxes) {
        Optional<long[]> handle = driver.ipcHandle(inbox);
        long[] theirs = swap(Arrays.copyOf(handle.orElse(new long[0]), HANDLE_WORDS));
        if (both(handle.isPresent())) {
          driver.openIpcHandle(theirs).ifPresent(outboxes::add);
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
    return ranks.peers(PURPOSE).swap(new int[] {peer}, new long[][] {words})[0];
  }
}
