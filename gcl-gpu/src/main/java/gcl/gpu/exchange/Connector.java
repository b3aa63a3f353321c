package gcl.gpu.exchange;

import gcl.gpu.driver.Buffer;
import gcl.gpu.driver.Driver;
import gcl.gpu.driver.HostMemory;
import gcl.gpu.exchange.DeviceLink.Way;
import gcl.internal.plan.PeerCopies;
import gcl.internal.runtime.Group;
import gcl.internal.settings.Setting;
import gcl.internal.transport.Endpoint;
import gcl.internal.transport.PersistentRequest;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Links a rank with each neighbour, in the most direct way that the mode and the pair allow. */
final class Connector {
  private final Group group;
  private final WorkQueue queue;
  private final Driver driver;
  private final Options options;
  private final DeviceFields fields;
  private final Holdings holdings;

  Connector(Group group, WorkQueue queue, Options options, DeviceFields fields, Holdings holdings) {
    this.group = group;
    this.queue = queue;
    this.driver = queue.driver();
    this.options = options;
    this.fields = fields;
    this.holdings = holdings;
  }

  /** Pairs of one host talk one after another, which ends since each goes by ascending rank. */
  List<DeviceLink> connect(List<PeerCopies> remote) {
    boolean sharing = options.sharesMemory() && group.self().settings().get(Setting.SHARED_MEMORY);
    List<DeviceLink> links = new ArrayList<>();
    List<PeerCopies> distant = new ArrayList<>();
    for (PeerCopies traffic : remote) {
      var pair = new Pair(group, traffic.peer());
      Optional<DeviceLink> near =
          sharing && pair.onOneHost() ? near(traffic, pair) : Optional.empty();
      near.ifPresentOrElse(links::add, () -> distant.add(traffic));
    }
    if (!distant.isEmpty()) {
      int tag = group.self().tags().take();
      holdings.onClose(() -> group.self().tags().release(tag));
      long[][] own = new long[distant.size()][];
      Arrays.fill(own, new long[] {tag});
      int[] peers = distant.stream().mapToInt(PeerCopies::peer).toArray();
      long[][] theirs = group.swap(peers, own, Pair.PURPOSE);
      for (int n = 0; n < peers.length; n++) {
        links.add(byMessages(distant.get(n), tag, (int) theirs[n][0]));
      }
    }
    return links;
  }

  private Optional<DeviceLink> near(PeerCopies traffic, Pair pair) {
    Optional<HostMemory> page = pair.share(HostMemory.PAGE);
    if (page.isEmpty()) {
      return Optional.empty();
    }
    // The neighbour may hold these a little longer than this rank needs them.
    var lent = new Holdings();
    SignalPage board = SignalPage.of(lent.keep(page.get()), pair.isLower());
    holdings.onClose(
        () -> {
          board.tell(SignalPage.RELEASED, 1);
          queue.closeOnceReleased(board, lent);
        });
    return inDeviceMemory(traffic, pair, board, lent).or(() -> inHostMemory(traffic, pair, board));
  }

  private Optional<DeviceLink> inDeviceMemory(
      PeerCopies traffic, Pair pair, SignalPage board, Holdings lent) {
    long bytes = fields.bytes(traffic.incoming());
    var candidates = new Holdings();
    List<Buffer> inboxes =
        List.of(candidates.keep(driver.allocate(bytes)), candidates.keep(driver.allocate(bytes)));
    Optional<Pair.Reach> reach = pair.reach(driver, inboxes, fields);
    if (reach.isEmpty()) {
      candidates.close();
      return Optional.empty();
    }
    lent.onClose(candidates::close);
    reach.get().outboxes().forEach(holdings::keep);
    var outbox = new MessageBuffer(reach.get().outboxes(), List.of());
    var inbox = new MessageBuffer(inboxes, List.of());
    return Optional.of(
        new DeviceLink(
            traffic,
            Way.DEVICE_MEMORY,
            board,
            map(board),
            outbox,
            inbox,
            null,
            reach.get().twin()));
  }

  private Optional<DeviceLink> inHostMemory(PeerCopies traffic, Pair pair, SignalPage board) {
    long out = fields.bytes(traffic.outgoing());
    long in = fields.bytes(traffic.incoming());
    long lowers = 2 * HostMemory.rounded(pair.isLower() ? out : in);
    return pair.share(2 * HostMemory.rounded(out) + 2 * HostMemory.rounded(in))
        .map(holdings::keep)
        .map(
            shared -> {
              MessageBuffer outbox = crate(shared.asSlice(pair.isLower() ? 0 : lowers), out, 2);
              MessageBuffer inbox = crate(shared.asSlice(pair.isLower() ? lowers : 0), in, 2);
              return new DeviceLink(
                  traffic,
                  Way.HOST_MEMORY,
                  board,
                  map(board),
                  outbox,
                  inbox,
                  null,
                  Optional.empty());
            });
  }

  private DeviceLink byMessages(PeerCopies traffic, int ownTag, int peerTag) {
    Message out = message(fields.bytes(traffic.outgoing()));
    Message in = message(fields.bytes(traffic.incoming()));
    Endpoint wire = group.self().transport().wire();
    int peer = group.worldRank(traffic.peer());
    PersistentRequest send = wire.repeatedSend(peer, peerTag, out.memory);
    holdings.onClose(send::close);
    PersistentRequest receive = wire.repeatedReceive(peer, ownTag, in.memory);
    holdings.onClose(receive::close);
    SignalPage board = SignalPage.of(holdings.keep(HostMemory.pages(HostMemory.PAGE)), true);
    return new DeviceLink(
        traffic,
        options.deviceMessages() ? Way.DEVICE_MESSAGES : Way.MESSAGES,
        board,
        map(board),
        out.crate,
        in.crate,
        new MessageProxy(board.mirror(), send, receive),
        Optional.empty());
  }

  /** The same bytes, as kernels and as the transport see them. */
  private record Message(MessageBuffer crate, MemorySegment memory) {}

  private Message message(long bytes) {
    if (options.deviceMessages()) {
      Buffer buffer = holdings.keep(driver.allocate(bytes));
      return new Message(
          new MessageBuffer(List.of(buffer), List.of()),
          driver.address(buffer, bytes).orElseThrow());
    }
    MemorySegment host =
        holdings.keep(options.mapsHost(driver) ? HostMemory.pages(bytes) : driver.pinned(bytes));
    return new Message(crate(host, bytes, 1), host.asSlice(0, bytes));
  }

  /**
   * Returns a crate of {@code turns} buffers at the start of host memory, each on its own pages.
   */
  private MessageBuffer crate(MemorySegment host, long bytes, int turns) {
    List<Buffer> buffers = new ArrayList<>();
    List<MemorySegment> staged = new ArrayList<>();
    long stride = HostMemory.rounded(bytes);
    for (int turn = 0; turn < turns; turn++) {
      if (options.mapsHost(driver)) {
        buffers.add(holdings.keep(driver.map(host.asSlice(turn * stride, stride))));
      } else {
        staged.add(host.asSlice(turn * stride, bytes));
      }
    }
    return new MessageBuffer(
        buffers.isEmpty() ? List.of(holdings.keep(driver.allocate(bytes))) : buffers, staged);
  }

  private @Nullable Slot map(SignalPage board) {
    if (!options.kernelsSignal(driver)) {
      return null;
    }
    return new MessageBuffer(List.of(holdings.keep(driver.map(board.page()))), List.of());
  }
}
