package gcl.gpu.exchange;

import gcl.gpu.driver.Buffer;
import gcl.gpu.driver.Driver;
import gcl.gpu.driver.HostMemory;
import gcl.gpu.exchange.Flags.Word;
import gcl.grid.DeviceMode;
import gcl.internal.os.Resources;
import gcl.internal.plan.PeerCopies;
import gcl.internal.settings.Setting;
import gcl.internal.spi.Peers.MessageAddress;
import gcl.internal.spi.PersistentRequest;
import gcl.internal.spi.RankServices;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Links a rank with each neighbour, in the most direct way that the mode and the pair allow. */
final class Connector {
  private static final long LINE_BYTES = 128;

  /** A smaller message crosses the bus in less time than it takes to queue a copy. */
  private static final long OVERLAPPED_BYTES = 128 << 10;

  private final RankServices ranks;
  private final WorkQueue queue;
  private final Driver driver;
  private final Options options;
  private final DeviceFields fields;
  private final Resources resources;

  /** Where kernels count the steps of each link, in each direction. */
  private final Slot steps;

  private long counted;

  Connector(GpuExecutor.ExchangeSetup setup, WorkQueue queue, Resources resources) {
    this.queue = queue;
    this.resources = resources;
    ranks = setup.ranks();
    driver = queue.driver();
    options = setup.options();
    fields = setup.fields();
    Buffer counters = zeros(2L * Long.BYTES * (setup.plan().remote().size() + 1), resources);
    steps = _ -> counters;
  }

  /** Pairs of one host talk one after another, which ends since each goes by ascending rank. */
  List<DeviceLink> connect(List<PeerCopies> remote) {
    boolean sharing = options.sharesMemory() && ranks.settings().get(Setting.SHARED_MEMORY);
    List<DeviceLink> links = new ArrayList<>();
    List<PeerCopies> distant = new ArrayList<>();
    for (PeerCopies copies : remote) {
      var handshake = new PeerHandshake(ranks, copies.peer());
      Optional<DeviceLink> near =
          sharing && handshake.onOneHost() ? near(copies, handshake) : Optional.empty();
      near.ifPresentOrElse(links::add, () -> distant.add(copies));
    }
    int[] peers = distant.stream().mapToInt(PeerCopies::peer).toArray();
    List<MessageAddress> addresses = ranks.peers(PeerHandshake.PURPOSE).addresses(peers, resources);
    for (int n = 0; n < peers.length; n++) {
      links.add(byMessages(distant.get(n), addresses.get(n)));
    }
    return links;
  }

  private Optional<DeviceLink> near(PeerCopies copies, PeerHandshake handshake) {
    Optional<HostMemory> page = handshake.share(HostMemory.PAGE);
    if (page.isEmpty()) {
      return Optional.empty();
    }
    // The neighbour may hold these a little longer than this rank needs them.
    var lent = new Resources();
    SignalPage signals = SignalPage.of(lent.keep(page.get()).segment(), handshake.isLower());
    resources.add(
        () -> {
          signals.tell(SignalPage.RELEASED, 1);
          queue.closeOnceReleased(signals, lent);
        });
    return inDeviceMemory(copies, handshake, signals, lent)
        .or(() -> inHostMemory(copies, handshake, signals));
  }

  private Optional<DeviceLink> inDeviceMemory(
      PeerCopies copies, PeerHandshake handshake, SignalPage signals, Resources lent) {
    long in = flagOffset(fields.bytesFrom(copies));
    var candidates = new Resources();
    List<Buffer> inboxes =
        List.of(zeros(in + Long.BYTES, candidates), zeros(in + Long.BYTES, candidates));
    queue.finish(); // before the neighbour can write to them
    Optional<PeerHandshake.Reach> reach = handshake.reach(driver, inboxes, fields);
    if (reach.isEmpty()) {
      candidates.close();
      return Optional.empty();
    }
    lent.add(candidates::close);
    reach.get().outboxes().forEach(resources::keep);
    var outbox = new MessageBuffer(reach.get().outboxes(), List.of());
    var inbox = new MessageBuffer(inboxes, List.of());
    Optional<DeviceFields> twin = reach.get().twin();
    Flags flags =
        options.mode() == DeviceMode.GPU
            ? flags(
                signals,
                Optional.of(new Word(outbox, flagOffset(fields.bytesTo(copies)))),
                Optional.of(new Word(inbox, in)))
            : flags(signals);
    return Optional.of(
        new DeviceLink(copies, "device memory", signals, flags, outbox, inbox, null, twin));
  }

  private Optional<DeviceLink> inHostMemory(
      PeerCopies copies, PeerHandshake handshake, SignalPage signals) {
    long out = fields.bytesTo(copies);
    long in = fields.bytesFrom(copies);
    long lowers = 2 * HostMemory.rounded(handshake.isLower() ? out : in);
    Optional<HostMemory> pages =
        handshake.share(2 * HostMemory.rounded(out) + 2 * HostMemory.rounded(in));
    if (pages.isEmpty()) {
      return Optional.empty();
    }
    MemorySegment shared = resources.keep(pages.get()).segment();
    boolean mapped = options.mapsHost(driver);
    MessageBuffer outbox = buffer(shared.asSlice(handshake.isLower() ? 0 : lowers), out, 2, mapped);
    MessageBuffer inbox = buffer(shared.asSlice(handshake.isLower() ? lowers : 0), in, 2, mapped);
    String way = "shared host memory";
    return Optional.of(
        new DeviceLink(
            copies, way, signals, flags(signals), outbox, inbox, null, Optional.empty()));
  }

  private DeviceLink byMessages(PeerCopies copies, MessageAddress address) {
    MessageMemory out = message(fields.bytesTo(copies));
    MessageMemory in = message(fields.bytesFrom(copies));

    PersistentRequest send = address.send(out.memory);
    resources.add(send::close);
    PersistentRequest receive = address.receive(in.memory);
    resources.add(receive::close);
    SignalPage signals =
        SignalPage.of(resources.keep(HostMemory.pages(HostMemory.PAGE)).segment(), true);
    String way = options.awareMpi() ? "messages in device memory" : "messages";
    var proxy = new MessageProxy(signals.mirror(), send, receive);
    return new DeviceLink(
        copies, way, signals, null, out.buffer, in.buffer, proxy, Optional.empty());
  }

  /** The same bytes, as kernels and as the transport see them. */
  private record MessageMemory(MessageBuffer buffer, MemorySegment memory) {}

  private MessageMemory message(long bytes) {
    if (options.awareMpi()) {
      Buffer buffer = resources.keep(driver.allocate(bytes));
      return new MessageMemory(
          new MessageBuffer(List.of(buffer), List.of()),
          driver.address(buffer, bytes).orElseThrow());
    }
    boolean overlapped =
        options.streamOrdered() && bytes >= OVERLAPPED_BYTES && driver.copyQueue().isPresent();
    boolean mapped = options.mapsHost(driver) && !overlapped;
    MemorySegment host =
        resources.keep(mapped ? HostMemory.pages(bytes) : driver.pinned(bytes)).segment();
    return new MessageMemory(buffer(host, bytes, 1, mapped), host.asSlice(0, bytes));
  }

  /**
   * Returns a buffer of {@code turns} buffers at the start of host memory, each on its own pages.
   */
  private MessageBuffer buffer(MemorySegment host, long bytes, int turns, boolean mapped) {
    List<Buffer> buffers = new ArrayList<>();
    List<MemorySegment> staged = new ArrayList<>();
    long stride = HostMemory.rounded(bytes);
    for (int turn = 0; turn < turns; turn++) {
      if (mapped) {
        buffers.add(resources.keep(driver.map(host.asSlice(turn * stride, stride))));
      } else {
        staged.add(host.asSlice(turn * stride, bytes));
      }
    }
    return new MessageBuffer(
        buffers.isEmpty() ? List.of(resources.keep(driver.allocate(bytes))) : buffers, staged);
  }

  /** Returns flags that are the signal page's own. */
  private @Nullable Flags flags(SignalPage signals) {
    return flags(signals, Optional.empty(), Optional.empty());
  }

  private @Nullable Flags flags(SignalPage signals, Optional<Word> raised, Optional<Word> awaited) {
    if (!options.kernelsSignal(driver)) {
      return null;
    }
    Buffer page = resources.keep(driver.map(signals.page()));
    Slot mapped = _ -> page;
    return new Flags(
        direction(new Word(mapped, signals.mirror().offset()), raised),
        direction(new Word(mapped, signals.offset()), awaited));
  }

  private Flags.Direction direction(Word page, Optional<Word> flag) {
    return new Flags.Direction(page, flag.orElse(page), new Word(steps, Long.BYTES * counted++));
  }

  /** Returns where the flag lies that follows the cells in an inbox, in a cache line of its own. */
  private static long flagOffset(long bytes) {
    return Math.ceilDiv(bytes, LINE_BYTES) * LINE_BYTES;
  }

  private Buffer zeros(long bytes, Resources owner) {
    Buffer buffer = owner.keep(driver.allocate(bytes));
    driver.zero(buffer, bytes);
    return buffer;
  }
}
