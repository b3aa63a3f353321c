package gcl.programs.mpi;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import gcl.PortableCases.Case;
import gcl.comm.Communicator;
import gcl.comm.Request;
import gcl.comm.Span;
import gcl.comm.Status;
import gcl.error.CommunicationException;
import gcl.internal.os.NativeBuffer;
import gcl.internal.runtime.GroupCommunicator;
import gcl.internal.runtime.PeerSetup;
import gcl.internal.spi.PersistentRequest;
import gcl.internal.transport.Endpoint;
import gcl.internal.transport.MessageTransfer;
import gcl.internal.transport.SharedMemory;
import gcl.internal.transport.Transport;
import gcl.memory.ScalarType;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.List;
import java.util.function.BooleanSupplier;

/** What can go wrong between Java and MPI, on two ranks. */
final class TransportCases {
  static final List<Case> QUICK =
      List.of(
          new Case("compiled null checks survive", TransportCases::nullChecks),
          new Case("an arena closes under its transfers", TransportCases::closedArena),
          new Case("sends that nobody tests arrive", TransportCases::forgottenSends),
          new Case("a job ends with messages unmatched", TransportCases::unmatched),
          new Case("the next job sees none of them", TransportCases::noLeftovers),
          new Case("an error code names its call", TransportCases::errorCode),
          new Case("repeated messages allocate nothing", TransportCases::repeated),
          new Case("a closed receive takes no message", TransportCases::withdrawn),
          new Case("ranks share memory", TransportCases::sharedMemory),
          new Case("a slow rank is waited for", TransportCases::slowRank));
  static final Case HUGE = new Case("a message passes 2 GiB", TransportCases::huge);

  private static final int BEYOND_EAGER = 1 << 17;
  private static final int[] BOTH = {0, 1};
  private static final long FRESH_ID = 1L << 62;

  private TransportCases() {}

  private static void nullChecks(Communicator comm) {
    String[] texts = {"a", "bc"};
    long length = 0;
    for (int n = 0; n < 20_000_000; n++) {
      length += lengthOr(texts[n & 1], 0);
    }
    for (int n = 0; n < 10; n++) {
      length += lengthOr(comm.size() > 0 ? null : "", -1);
    }
    assertThat(length).isEqualTo(30_000_000 - 10);
  }

  @SuppressWarnings("CatchingUnchecked")
  private static int lengthOr(String text, int otherwise) {
    try {
      return text.length();
    } catch (NullPointerException _) {
      return otherwise;
    }
  }

  /** The buffers are so large that freeing them unmaps them. */
  private static void closedArena(Communicator comm) {
    int count = 5 << 20;
    int peer = 1 - comm.rank();
    Request send;
    Request receive;
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment out = arena.allocate(JAVA_LONG, count);
      out.setAtIndex(JAVA_LONG, count - 1, 7);
      send = comm.startSend(peer, 1, Span.of(out, ScalarType.LONG));
      receive =
          comm.startReceive(peer, 2, Span.of(arena.allocate(JAVA_LONG, count), ScalarType.LONG));
    }
    comm.barrier();
    long[] values = new long[count];
    comm.receive(peer, 1, Span.of(values));
    assertThat(values[count - 1]).isEqualTo(7);
    send.await();
    comm.send(peer, 2, Span.of(values));
    assertThatThrownBy(receive::await)
        .isInstanceOf(CommunicationException.class)
        .hasMessageContaining("keep both buffers usable");
  }

  private static void forgottenSends(Communicator comm) {
    Endpoint mail = open(comm);
    int peer = 1 - comm.rank();
    for (int n = 0; n < 200; n++) {
      mail.send(peer, 0, Arena.ofAuto().allocate(BEYOND_EAGER).fill((byte) n));
    }
    System.gc();
    comm.barrier();
    for (int n = 0; n < 200; n++) {
      MemorySegment in = Arena.ofAuto().allocate(BEYOND_EAGER);
      await(comm, mail.receive(peer, 0, in)::test);
      assertThat(in.get(JAVA_BYTE, BEYOND_EAGER - 1)).isEqualTo((byte) n);
    }
  }

  private static void unmatched(Communicator comm) {
    comm.startReceive(1 - comm.rank(), 5, Span.of(new long[1]));
    comm.startSend(1 - comm.rank(), 6, Span.of(new long[] {-1}));
  }

  private static void noLeftovers(Communicator comm) {
    long[] got = new long[1];
    for (int tag = 5; tag <= 6; tag++) {
      comm.send(1 - comm.rank(), tag, Span.of(new long[] {tag}));
      comm.receive(1 - comm.rank(), tag, Span.of(got));
      assertThat(got).containsExactly(tag);
    }
  }

  private static void errorCode(Communicator comm) {
    Endpoint mail = open(comm);
    assertThatThrownBy(() -> mail.send(9, 0, MemorySegment.ofArray(new long[1])))
        .isInstanceOf(CommunicationException.class)
        .hasMessageMatching("(?is)MPI_Isend failed: .*invalid rank.*");
  }

  private static void repeated(Communicator comm) {
    Endpoint mail = open(comm);
    MemorySegment out = NativeBuffer.allocate(Long.BYTES).segment();
    MemorySegment in = NativeBuffer.allocate(Long.BYTES).segment();
    var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    int runs = 1000;
    long least = Long.MAX_VALUE;
    try (PersistentRequest send = mail.persistentSend(1 - comm.rank(), 0, out);
        PersistentRequest receive = mail.persistentReceive(1 - comm.rank(), 0, in)) {
      BooleanSupplier complete = () -> send.test() && receive.test();
      for (int batch = 0; batch < 4; batch++) {
        long before = threads.getCurrentThreadAllocatedBytes();
        long sum = 0;
        for (long n = 1; n <= runs; n++) {
          out.set(JAVA_LONG, 0, n);
          receive.start();
          send.start();
          await(comm, complete);
          sum += in.get(JAVA_LONG, 0);
        }
        least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
        assertThat(sum).isEqualTo(runs * (runs + 1L) / 2);
      }
    }
    assertThat(least).as("bytes allocated in %d runs", runs).isLessThan(runs);
  }

  private static void withdrawn(Communicator comm) {
    Endpoint mail = open(comm);
    int peer = 1 - comm.rank();
    try (PersistentRequest stale =
        mail.persistentReceive(peer, 0, NativeBuffer.allocate(Long.BYTES).segment())) {
      stale.start();
    }
    comm.barrier();
    long[] got = new long[1];
    mail.send(peer, 0, MemorySegment.ofArray(new long[] {42}));
    await(comm, mail.receive(peer, 0, MemorySegment.ofArray(got))::test);
    assertThat(got).containsExactly(42);
  }

  private static void sharedMemory(Communicator comm) {
    assertThat(sharesMemoryWith(comm, 1 - comm.rank())).isTrue();
  }

  /** Returns whether {@code peer}, which does the same, sees what this rank writes. */
  static boolean sharesMemoryWith(Communicator comm, int peer) {
    SharedMemory memory = transport(comm).sharedMemory();
    SharedMemory.Offer offer = memory.offer(Long.BYTES).orElseThrow();
    long[][] handle = {{offer.handle()}};
    long theirs =
        new PeerSetup(GroupCommunicator.of(comm), "the test").swap(new int[] {peer}, handle)[0][0];
    var attached = memory.attach(peer, theirs, Long.BYTES);
    attached.ifPresent(block -> block.segment().set(JAVA_LONG, 0, 100 + comm.rank()));
    attached.ifPresent(NativeBuffer::close);
    comm.barrier();
    offer.withdraw().run();
    try (NativeBuffer own = offer.block()) {
      return GroupCommunicator.of(comm).isOnHost(peer)
          && own.segment().get(JAVA_LONG, 0) == 100 + peer;
    }
  }

  /** A long stall starts a roll call, which must come to nothing. */
  private static void slowRank(Communicator comm) {
    if (comm.rank() == 1) {
      Faults.sleep(1300);
    }
    assertThat(comm.any(comm.rank() == 1)).isTrue();
  }

  private static void huge(Communicator comm) {
    Endpoint mail = open(comm);
    long bytes = (1L << 31) + 24;
    try (NativeBuffer block = NativeBuffer.allocate(bytes + 4096)) {
      MemorySegment data = block.segment();
      long[] marks = {0, 16, 24, 1L << 30, (1L << 30) + 24, bytes - 8};
      if (comm.rank() == 0) {
        Arrays.stream(marks).forEach(at -> data.set(JAVA_LONG, at, at + 1));
        await(comm, mail.send(1, 0, data.asSlice(0, bytes))::test);
        await(comm, mail.send(1, 1, data.asSlice(0, 8))::test);
        return;
      }
      await(comm, () -> mail.probe(0, 0) != null);
      assertThat(mail.probe(0, 0)).isEqualTo(new Status(0, 0, bytes));
      for (Status sent : List.of(new Status(0, 0, bytes), new Status(0, 1, 8))) {
        MessageTransfer receive = mail.receive(0, Endpoint.ANY, data);
        await(comm, receive::test);
        assertThat(receive.status()).isEqualTo(sent);
      }
      Arrays.stream(marks).forEach(at -> assertThat(data.get(JAVA_LONG, at)).isEqualTo(at + 1));
    }
  }

  private static Transport transport(Communicator comm) {
    return GroupCommunicator.of(comm).context().transport();
  }

  private static Endpoint open(Communicator comm) {
    return transport(comm).open(BOTH, FRESH_ID);
  }

  @SuppressWarnings("ThreadPriorityCheck")
  private static void await(Communicator comm, BooleanSupplier done) {
    while (!done.getAsBoolean()) {
      transport(comm).advance();
      Thread.yield();
    }
  }
}
