package gcl.internal.exchange;

import gcl.internal.plan.Copy;
import gcl.internal.plan.PeerCopies;
import gcl.internal.plan.Plan;
import gcl.internal.plan.RouteChoice;
import gcl.internal.plan.RouteChoice.Way;
import gcl.internal.runtime.Group;
import gcl.internal.transport.SharedHeap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A plan, connected to its neighbours and ready to run. */
public final class HostExecutor implements AutoCloseable {
  private static final long SMALLEST_LOCAL_CHUNK = 16 << 10;

  private final Group group;
  private final BoundFields binding;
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
  public HostExecutor(
      Group group,
      Plan plan,
      Runnable arrived,
      List<List<Copy>> stages,
      BoundFields binding,
      RouteChoice choice,
      PhaseTimer timer) {
    this.group = group;
    this.binding = binding;
    var compiler = new ChunkCompiler(binding, choice.chunkBytes());
    switch (choice.way()) {
      case STRAIGHT, STRAIGHT_BY_PLANES -> connectStraight(plan.remote(), compiler, choice.way());
      case RING, BUFFERS, MESSAGES ->
          connectBuffered(
              plan.remote().stream().map(t -> PeerChunks.of(t, compiler)).toList(), choice.way());
    }
    Chunk[] local =
        new ChunkCompiler(binding, localChunkBytes(plan, choice))
            .direct(plan.local(), binding.signatures(), binding.signatures());
    Chunk[] last =
        stages.stream()
            .flatMap(
                stage ->
                    Stream.of(compiler.direct(stage, binding.signatures(), binding.signatures())))
            .toArray(Chunk[]::new);
    blocking = new Schedule(blockingLinks, local, arrived, last, binding.memory(), timer);
    split = new Schedule(splitLinks, local, arrived, last, binding.memory(), timer);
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

  private void connectStraight(List<PeerCopies> remote, ChunkCompiler compiler, Way way) {
    SharedHeap heap = group.self().transport().sharedHeap().orElseThrow();
    List<DirectCopyState> own =
        remote.stream()
            .map(_ -> new DirectCopyState(binding.signatures(), binding.memory()))
            .toList();
    long[][] handles =
        group.swap(
            remote.stream().mapToInt(PeerCopies::peer).toArray(),
            own.stream().map(shown -> new long[] {heap.put(shown)}).toArray(long[][]::new),
            SharedBuffers.PURPOSE);
    for (int n = 0; n < handles.length; n++) {
      PeerCopies traffic = remote.get(n);
      DirectCopyState other = heap.take(handles[n][0], DirectCopyState.class);
      Chunk[] fetches =
          compiler.direct(traffic.incoming(), other.signatures(), binding.signatures());
      Chunk[] deliveries =
          compiler.direct(traffic.outgoing(), binding.signatures(), other.signatures());
      Division division =
          way == Way.STRAIGHT_BY_PLANES
              ? Division.byPlanes(fetches, deliveries, group.rank() < traffic.peer())
              : Division.byTarget(fetches, deliveries);
      add(new StraightLink(traffic.peer(), division, own.get(n), other));
    }
  }

  private void connectBuffered(List<PeerChunks> remote, Way way) {
    List<Optional<SharedBuffers>> shared = SharedBuffers.share(group, remote, way);
    List<PeerChunks> distant = new ArrayList<>();
    for (int n = 0; n < remote.size(); n++) {
      PeerChunks chunks = remote.get(n);
      shared.get(n).ifPresentOrElse(this::add, () -> distant.add(chunks));
    }
    if (!distant.isEmpty()) {
      connectMessages(distant);
    }
  }

  private void connectMessages(List<PeerChunks> remote) {
    int tag = group.self().tags().take();
    long[][] ownTag = new long[remote.size()][];
    Arrays.fill(ownTag, new long[] {tag});
    long[][] peerTags =
        group.swap(
            remote.stream().mapToInt(PeerChunks::peer).toArray(), ownTag, SharedBuffers.PURPOSE);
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

  private void add(SharedBuffers shared) {
    Link buffers = shared.buffers(binding.memory());
    splitLinks.add(buffers);
    blockingLinks.add(shared.ring(binding.memory()).orElse(buffers));
    closers.add(shared::close);
  }

  private void add(Link link) {
    blockingLinks.add(link);
    splitLinks.add(link);
  }

  /** Gives the local copies as many chunks as the busiest link, so that they keep pace with it. */
  private long localChunkBytes(Plan plan, RouteChoice choice) {
    long busiest =
        plan.remote().stream().mapToLong(t -> binding.bytes(t.incoming())).max().orElse(0);
    long rounds = Math.ceilDiv(busiest, choice.chunkBytes());
    return rounds == 0
        ? choice.chunkBytes()
        : Math.max(binding.bytes(plan.local()) / rounds * 9 / 8, SMALLEST_LOCAL_CHUNK);
  }
}
