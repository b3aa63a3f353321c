package gcl.internal.os;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SharedSlabTest {
  private static final long PID = ProcessHandle.current().pid();

  @BeforeEach
  void needsHugeSharedPages() {
    assumeTrue(SharedSlab.serves(1 << 20), "Linux gives shared memory no huge pages");
  }

  /** Together they fill several slabs, and some have one of their own. */
  @Test
  void anotherMappingSeesEachBufferUntilItIsClosed() {
    var random = new Random(5);
    List<SharedSlab.Reservation> parts = new ArrayList<>();
    for (int n = 0; n < 40; n++) {
      SharedSlab.Reservation part =
          allocate(n % 16 == 0 ? 35_000_001 : random.nextInt(32 << 10, 6 << 20));
      assertThat(last(part.buffer().segment())).isZero();
      part.buffer().segment().fill((byte) (n + 1));
      parts.add(part);
    }
    List<MemorySegment> views = parts.stream().map(SharedSlabTest::view).toList();
    for (int n = 0; n < parts.size(); n += 2) {
      parts.get(n).buffer().close();
      parts.get(n).buffer().close();
    }
    for (int n = 0; n < parts.size(); n++) {
      int expected = n % 2 == 0 ? 0 : n + 1;
      assertThat(new int[] {views.get(n).get(JAVA_BYTE, 0), last(views.get(n))})
          .containsOnly(expected);
    }
    parts.forEach(part -> part.buffer().close());
  }

  @Test
  void aSlabsFileClosesWithItsLastBuffer() {
    SharedSlab.Reservation part = allocate(40 << 20);
    part.buffer().close();
    assertThat(SharedFile.attach(PID, part.location().handle(), part.location().fileBytes()))
        .isEmpty();
    part.buffer()
        .segment()
        .set(JAVA_BYTE, 0, (byte) 1); // an access that races with closing is harmless
  }

  @Test
  void smallBuffersAreNotServed() {
    assertThat(SharedSlab.serves(1000)).isFalse();
  }

  private static SharedSlab.Reservation allocate(long bytes) {
    SharedSlab.Reservation part = SharedSlab.allocate(bytes).orElseThrow();
    part.slab().populate(part.buffer().segment());
    return part;
  }

  private static MemorySegment view(SharedSlab.Reservation part) {
    SharedSlab.Location at = part.location();
    return SharedFile.attach(PID, at.handle(), at.fileBytes())
        .orElseThrow()
        .segment()
        .asSlice(at.offset(), part.buffer().segment().byteSize());
  }

  private static int last(MemorySegment memory) {
    return memory.get(JAVA_BYTE, memory.byteSize() - 1);
  }
}
