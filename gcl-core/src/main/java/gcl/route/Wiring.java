package gcl.route;

import gcl.group.Group;
import gcl.plan.Copy;
import gcl.plan.Plan;
import gcl.plan.Traffic;
import gcl.route.Choice.Way;
import gcl.transport.SharedHeap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A plan, connected to its neighbours and ready to run. */
public final class Wiring implements AutoCloseable {
  private static final long SMALLEST_LOCAL_CHUNK = 16 << 10;

  private final Group group;
  private final Binding binding;
  private final List<Link> blockingLinks = new ArrayList<>();
  private final List<Link> splitLinks = new ArrayList<>();
  private final List<Runnable> closers = new ArrayList<>();
  private final Schedule blocking;
  private final Schedule split;
  private int messageLinks;

  /**
   * Connects with the plan's peers, all of which make this call with the same choice.
   *
   * @param arrived runs when the plan's copies are complete
   * @param stages the copies within the rank that follow the plan, one list after another
   */
  public Wiring(
      Group group,
      Plan plan,
      Runnable arrived,
      List<List<Copy>> stages,
      Binding binding,
      Choice choice,
      Meter meter) {
    this.group = group;
    this.binding = binding;
    var compiler = new ChunkCompiler(binding, choice.chunkBytes());
    switch (choice.way()) {
      case STRAIGHT, STRAIGHT_BY_PLANES -> connectStraight(plan.remote(), compiler, choice.way());
      case RING, BUFFERS, MESSAGES ->
          connectBuffered(
              plan.remote().stream().map(t -> Parcels.of(t, compiler)).toList(), choice.way());
    }
    Chunk[] local =
        new ChunkCompiler(binding, localChunkBytes(plan, choice))
            .direct(plan.local(), binding.shapes(), binding.shapes());
    Chunk[] last =
        stages.stream()
            .flatMap(stage -> Stream.of(compiler.direct(stage, binding.shapes(), binding.shapes())))
            .toArray(Chunk[]::new);
    blocking = new Schedule(blockingLinks, local, arrived, last, binding.memory(), meter);
    split = new Schedule(splitLinks, local, arrived, last, binding.memory(), meter);
  }

  /** Returns the schedule for a step that all ranks stay in until it is complete. */
  public Schedule blocking() {
    return blocking;
  }

  /** Returns the schedule for a step that needs no more of a neighbour than that it has begun. */
  public Schedule split() {
    return split;
  }

  /** Returns how many neighbours are reached by messages. */
  public int messageLinks() {
    return messageLinks;
  }

  /** Frees the buffers. No step is in flight. */
  @Override
  public void close() {
    closers.forEach(Runnable::run);
    closers.clear();
  }

  private void connectStraight(List<Traffic> remote, ChunkCompiler compiler, Way way) {
    SharedHeap heap = group.self().transport().sharedHeap().orElseThrow();
    List<Showing> own =
        remote.stream().map(_ -> new Showing(binding.shapes(), binding.memory())).toList();
    long[][] handles =
        group.swap(
            remote.stream().mapToInt(Traffic::peer).toArray(),
            own.stream().map(shown -> new long[] {heap.put(shown)}).toArray(long[][]::new),
            Mailboxes.PURPOSE);
    for (int n = 0; n < handles.length; n++) {
      Traffic traffic = remote.get(n);
      Showing other = heap.take(handles[n][0], Showing.class);
      Chunk[] fetches = compiler.direct(traffic.incoming(), other.shapes(), binding.shapes());
      Chunk[] deliveries = compiler.direct(traffic.outgoing(), binding.shapes(), other.shapes());
      Division division =
          way == Way.STRAIGHT_BY_PLANES
              ? Division.byPlanes(fetches, deliveries, group.rank() < traffic.peer())
              : Division.byTarget(fetches, deliveries);
      add(new StraightLink(traffic.peer(), division, own.get(n), other));
    }
  }

  private void connectBuffered(List<Parcels> remote, Way way) {
    List<Optional<Mailboxes>> shared = Mailboxes.share(group, remote, way);
    List<Parcels> distant = new ArrayList<>();
    for (int n = 0; n < remote.size(); n++) {
      Parcels parcels = remote.get(n);
      shared.get(n).ifPresentOrElse(this::add, () -> distant.add(parcels));
    }
    if (!distant.isEmpty()) {
      connectMessages(distant);
    }
  }

  private void connectMessages(List<Parcels> remote) {
    int tag = group.self().tags().take();
    long[][] ownTag = new long[remote.size()][];
    Arrays.fill(ownTag, new long[] {tag});
    long[][] peerTags =
        group.swap(remote.stream().mapToInt(Parcels::peer).toArray(), ownTag, Mailboxes.PURPOSE);
    for (int n = 0; n < peerTags.length; n++) {
      var address =
          new MessageLink.Address(
              group.self().transport().wire(),
              group.worldRank(remote.get(n).peer()),
              tag,
              (int) peerTags[n][0]);
      var link = new MessageLink(remote.get(n), binding.memory(), address);
      add(link);
      closers.add(link::close);
    }
    closers.add(() -> group.self().tags().release(tag));
    messageLinks = remote.size();
  }

  private void add(Mailboxes mailboxes) {
    Link buffers = mailboxes.buffers(binding.memory());
    splitLinks.add(buffers);
    blockingLinks.add(mailboxes.ring(binding.memory()).orElse(buffers));
    closers.add(mailboxes::close);
  }

  private void add(Link link) {
    blockingLinks.add(link);
    splitLinks.add(link);
  }

  /** Gives the local copies as many chunks as the busiest link, so that they keep pace with it. */
  private long localChunkBytes(Plan plan, Choice choice) {
    long busiest =
        plan.remote().stream().mapToLong(t -> binding.bytes(t.incoming())).max().orElse(0);
    long rounds = Math.ceilDiv(busiest, choice.chunkBytes());
    return rounds == 0
        ? choice.chunkBytes()
        : Math.max(binding.bytes(plan.local()) / rounds * 9 / 8, SMALLEST_LOCAL_CHUNK);
  }
}
