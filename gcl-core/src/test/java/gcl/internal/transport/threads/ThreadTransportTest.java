package gcl.internal.transport.threads;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import gcl.error.CommunicationException;
import gcl.internal.os.NativeBuffer;
import gcl.internal.spi.PersistentRequest;
import gcl.internal.transport.Endpoint;
import gcl.internal.transport.MessageTransfer;
import gcl.internal.transport.SharedMemory;
import gcl.internal.transport.Transport;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class ThreadTransportTest {
  private final Transport transport = ThreadJob.alone();
  private final Endpoint wire = transport.wire();

  @Test
  void repeatedTransfersAllocateNothing() {
    MemorySegment out = NativeBuffer.allocate(800).segment();
    MemorySegment in = NativeBuffer.allocate(800).segment();
    PersistentRequest send = wire.persistentSend(0, 1, out);
    PersistentRequest receive = wire.persistentReceive(0, 1, in);
    var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long right = 0;
    long least = Long.MAX_VALUE; // loading and compiling classes allocates now and then
    for (int batch = 0; batch < 30; batch++) {
      long before = threads.getCurrentThreadAllocatedBytes();
      for (long run = 0; run < 1000; run++) {
        out.set(JAVA_LONG, 792, run);
        send.start();
        boolean early = send.test();
        receive.start();
        right += !early && receive.test() && send.test() && in.get(JAVA_LONG, 792) == run ? 1 : 0;
      }
      least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
    }
    assertThat(least).isZero();
    assertThat(right).isEqualTo(30_000);
  }

  @Test
  void aClosedReceiveTakesNoMessage() {
    PersistentRequest abandoned = wire.persistentReceive(0, 1, NativeBuffer.allocate(8).segment());
    abandoned.start();
    abandoned.close();
    wire.send(0, 1, MemorySegment.ofArray(new long[1]));
    assertThat(wire.probe(0, 1)).isNotNull();
  }

  @Test
  void memoryThatIsFreedUnderATransferIsAnError() {
    MessageTransfer send;
    try (Arena arena = Arena.ofShared()) {
      send = wire.send(0, 1, arena.allocate(10_000));
    }
    MessageTransfer receive = wire.receive(0, 1, MemorySegment.ofArray(new byte[10_000]));
    assertThatThrownBy(receive::test)
        .isInstanceOf(CommunicationException.class)
        .hasMessageContaining("keep both buffers usable");
    assertThat(send.test()).isTrue();
  }

  @Test
  void sharedMemoryOutlivesTheFirstClose() {
    SharedMemory.Offer offer = transport.sharedMemory().offer(1 << 20).orElseThrow();
    NativeBuffer attached =
        transport.sharedMemory().attach(0, offer.handle(), 1 << 20).orElseThrow();
    offer.withdraw().run();
    offer.block().segment().set(JAVA_LONG, 8192, 42);
    offer.block().close();
    offer.block().close();
    assertThat(attached.segment().get(JAVA_LONG, 8192)).isEqualTo(42);
    assertThat(transport.sharedMemory().attach(0, offer.handle(), 1 << 20)).isEmpty();
  }

  @Test
  @Tag("slow")
  void aMessageMayBeOverTwoGibibytes() {
    long bytes = (1L << 31) + 9;
    try (NativeBuffer out = NativeBuffer.allocate(bytes);
        NativeBuffer in = NativeBuffer.allocate(bytes)) {
      out.segment().set(JAVA_BYTE, bytes - 1, (byte) 7);
      MessageTransfer send = wire.send(0, 1, out.segment());
      MessageTransfer receive = wire.receive(0, 1, in.segment());
      assertThat(receive.test() && send.test()).isTrue();
      assertThat(receive.status().bytes()).isEqualTo(bytes);
      assertThat(in.segment().get(JAVA_BYTE, bytes - 1)).isEqualTo((byte) 7);
    }
  }
}
