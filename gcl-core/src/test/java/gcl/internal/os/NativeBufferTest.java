package gcl.internal.os;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NativeBufferTest {
  /** Together they fill more than one slab. */
  @Test
  void blocksAreZeroedAndOutliveTheirNeighbours() {
    var random = new Random(7);
    List<NativeBuffer> blocks = new ArrayList<>();
    for (int n = 0; n < 100; n++) {
      NativeBuffer block =
          NativeBuffer.allocate(1 + random.nextInt(n % 2 == 0 ? 100_000 : 3 << 20));
      assertThat(block.segment().address() % NativeBuffer.ALIGNMENT).isZero();
      assertHolds(block, 0);
      block.segment().fill((byte) (n + 1));
      blocks.add(block);
    }
    for (int n = 0; n < blocks.size(); n += 3) {
      blocks.get(n).close();
    }
    for (int n = 0; n < blocks.size(); n++) {
      if (n % 3 != 0) {
        assertHolds(blocks.get(n), n + 1);
      }
    }
  }

  @Test
  void onlyALongSlabIsAlignedToArmsHugePages(@TempDir Path folder) throws IOException {
    long hugePage = Slab.hugePageIn(Files.writeString(folder.resolve("size"), "536870912\n"));
    assertThat(Slab.alignment(600 << 20, hugePage)).isEqualTo(512 << 20);
    assertThat(Slab.alignment(64 << 20, hugePage)).isEqualTo(2 << 20);
  }

  private static void assertHolds(NativeBuffer block, int value) {
    var expected = MemorySegment.ofArray(new byte[(int) block.segment().byteSize()]);
    assertThat(block.segment().mismatch(expected.fill((byte) value))).isEqualTo(-1);
  }
}
