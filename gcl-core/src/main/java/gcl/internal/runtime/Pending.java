package gcl.internal.runtime;

import gcl.internal.spi.Awaited;
import gcl.internal.trace.Recorder;
import gcl.internal.transport.MessageTransfer;
import gcl.internal.transport.Progress;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The transfers that a collective has started and not yet waited for. */
final class Pending implements Awaited {
  private final Progress progress;
  private final Recorder recorder;
  private @Nullable MessageTransfer[] transfers = new MessageTransfer[4];
  private boolean[] users = new boolean[4];
  private boolean[] receives = new boolean[4];
  private int[] peers = new int[4];
  private int count;
  private int complete;
  private String purpose = "";
  private long number;

  Pending(Progress progress, Recorder recorder) {
    this.progress = progress;
    this.recorder = recorder;
  }

  void addSend(MessageTransfer transfer, boolean inUsersMemory, int worldRank) {
    add(transfer, inUsersMemory, worldRank);
    receives[count - 1] = false;
  }

  void addReceive(MessageTransfer transfer, boolean inUsersMemory, int worldRank) {
    add(transfer, inUsersMemory, worldRank);
    receives[count - 1] = true;
  }

  private void add(MessageTransfer transfer, boolean inUsersMemory, int worldRank) {
    if (count == peers.length) {
      transfers = Arrays.copyOf(transfers, 2 * count);
      users = Arrays.copyOf(users, 2 * count);
      receives = Arrays.copyOf(receives, 2 * count);
      peers = Arrays.copyOf(peers, 2 * count);
    }
    transfers[count] = transfer;
    users[count] = inUsersMemory;
    peers[count++] = worldRank;
  }

  /** Waits for all. {@code number} counts the communicator's collectives from 1; 0 is for none. */
  void await(String purpose, long number) {
    this.number = number;
    this.purpose = purpose;
    recorder.waitBegins();
    progress.await(this);
    recorder.waitEnds(purpose);
    clear();
  }

  /** Forgets all, and cancels those in the user's memory. */
  void cancel(Throwable cause) {
    for (int n = complete; n < count; n++) {
      if (users[n]) {
        Objects.requireNonNull(transfers[n]).cancel(cause);
      }
    }
    clear();
  }

  private void clear() {
    while (count > 0) {
      transfers[--count] = null;
    }
    complete = 0;
  }

  @Override
  public boolean poll() {
    while (complete < count && Objects.requireNonNull(transfers[complete]).test()) {
      complete++;
    }
    return complete == count;
  }

  @Override
  public String describe() {
    return "rank %d in %s%s"
        .formatted(firstAwaited(), purpose, number == 0 ? "" : ", collective " + number);
  }

  @Override
  public List<Integer> needs() {
    return List.of(firstAwaited());
  }

  @Override
  public boolean awaitsMessage() {
    return complete < count && receives[complete];
  }

  private int firstAwaited() {
    return peers[Math.min(complete, peers.length - 1)];
  }
}
