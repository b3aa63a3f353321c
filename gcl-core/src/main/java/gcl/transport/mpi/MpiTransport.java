package gcl.transport.mpi;

import gcl.error.CommunicationException;
import gcl.os.Block;
import gcl.transport.Awaited;
import gcl.transport.Endpoint;
import gcl.transport.Exposure;
import gcl.transport.SharedHeap;
import gcl.transport.SharedMemory;
import gcl.transport.Transport;
import gcl.transport.mpi.binding.Binding;
import gcl.transport.mpi.binding.MpiComm;
import gcl.transport.mpi.binding.MpiException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * One rank's part in one job on MPI. It works on copies of the communicator that it is given: the
 * wire, and one for control, which carries the {@link RollCall} and the claims of an {@link Abort}.
 */
public final class MpiTransport implements Transport {
  /** MPI finishes some sends and answers after their requests are complete, if it is called. */
  private static final int IDLE_ADVANCES_PER_CALL = 128;

  /** Of the ranks that find a job stuck, those that wait know best what for, so they go first. */
  private static final Duration DEFERENCE = Duration.ofSeconds(1);

  private final Binding binding;
  private final Duration timeout;
  private final Runnable ended;
  private final Traffic traffic;
  private final Exposures exposures;
  private final Set<MpiEndpoint> endpoints = new HashSet<>();
  private final MpiComm controlComm;
  private final Endpoint control;
  private final MpiComm wireComm;
  private final Endpoint wire;
  private final Hosts hosts;
  private final String host = Hosts.name();
  private final RollCall rollCall;
  private int idleAdvances;

  MpiTransport(Binding binding, MpiComm parent, Duration timeout, Runnable ended) {
    this.binding = binding;
    this.timeout = timeout;
    this.ended = ended;
    traffic = new Traffic(binding);
    exposures = new Exposures(traffic, timeout);
    controlComm = copy(parent);
    control = new MpiEndpoint(traffic, controlComm, endpoints);
    wireComm = copy(controlComm);
    wire = new MpiEndpoint(traffic, wireComm, endpoints);
    var introductions = new Gathering(binding.newRequest(), controlComm, Hosts.introduction());
    Polling.await(timeout, "MPI_Iallgather", introductions::test);
    hosts = new Hosts(introductions, wire.rank());
    rollCall = new RollCall(controlComm, binding.newRequest(), traffic);
  }

  @Override
  public String name() {
    return binding.name();
  }

  @Override
  public Endpoint wire() {
    return wire;
  }

  @Override
  public Endpoint open(int[] members, long id) {
    traffic.requireAccess();
    try {
      return new MpiEndpoint(traffic, create(members, id), endpoints);
    } catch (MpiException e) {
      throw new CommunicationException(
          "rank %d has %d communicators open and cannot make another; close some. %s"
              .formatted(wire.rank(), endpoints.size() - 2, e.getMessage()),
          e);
    }
  }

  @Override
  public Exposure expose(int[] members, long id, Block block, long longest) {
    traffic.requireAccess();
    return exposures.open(create(members, id), members, block, longest);
  }

  @Override
  public String host() {
    return host;
  }

  @Override
  public SharedMemory sharedMemory() {
    return new NodeMemory(hosts);
  }

  @Override
  public Optional<SharedHeap> sharedHeap() {
    return Optional.empty();
  }

  @Override
  public boolean crowded() {
    return hosts.crowded();
  }

  @Override
  public boolean hasSpareCore() {
    return hosts.hasSpareCore();
  }

  @Override
  public boolean advance() {
    boolean serving = exposures.advance();
    if (traffic.isIdle() && (serving || ++idleAdvances % IDLE_ADVANCES_PER_CALL == 0)) {
      control.probe(Endpoint.ANY, Abort.TAG);
    }
    return traffic.advance();
  }

  /** A rank that fails aborts the job, so there is no failure to learn of here. */
  @Override
  public void checkJob() {
    traffic.requireAccess();
  }

  @Override
  public void stalled(Awaited awaited) {
    rollCall.stalled(awaited);
  }

  @Override
  public void resumed() {
    rollCall.resumed();
  }

  /**
   * Runs this rank's {@code program} and then leaves. If it throws, this prints why and aborts the
   * job, as the other ranks may be anywhere.
   */
  public void runAndLeave(Runnable program) {
    try {
      program.run();
    } catch (Throwable t) {
      throw Abort.job(binding, control, t);
    }
    try {
      awaitTheOthers();
    } catch (CommunicationException e) {
      Polling.pause(DEFERENCE);
      throw Abort.job(binding, control, e);
    }
    free();
  }

  /**
   * Waits until all ranks leave, and frees all that the job holds.
   *
   * @throws CommunicationException if the other ranks can never leave, as they wait for this one
   */
  public void leave() {
    if (traffic.isClosed()) {
      return;
    }
    if (binding.finalised()) {
      traffic.close();
      throw new IllegalStateException("MPI was finalised under an open World; close that first");
    }
    traffic.requireAccess();
    try {
      if (!rollCall.hopeless()) {
        awaitTheOthers();
        free();
      }
    } finally {
      traffic.close();
    }
  }

  private void awaitTheOthers() {
    if (rollCall.hopeless()) {
      throw new CommunicationException("a rank has returned while others still wait for it");
    }
    Polling.within(
        Polling.PATIENTLY,
        () -> {
          traffic.advance();
          return rollCall.allLeft();
        });
  }

  private void free() {
    exposures.freeAll();
    traffic.settle();
    List.copyOf(endpoints).forEach(Endpoint::close);
    traffic.close();
    ended.run();
  }

  /** Only a copy can be made without blocking, which in MPICH holds on to a shared core. */
  private MpiComm create(int[] members, long id) {
    if (members.length == wire.size()
        && IntStream.range(0, members.length).allMatch(rank -> members[rank] == rank)) {
      return copy(wireComm);
    }
    // Open MPI does not keep this call's messages apart from others with its tag.
    return controlComm.subset(members, Abort.TAG + 1 + Math.floorMod(id, Endpoint.MAX_TAG));
  }

  private MpiComm copy(MpiComm comm) {
    MpiComm.Copying copying = comm.startCopy();
    Polling.await(timeout, "MPI_Comm_idup", copying::test);
    return copying.result();
  }
}
