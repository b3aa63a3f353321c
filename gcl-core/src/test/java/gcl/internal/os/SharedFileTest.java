package gcl.internal.os;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(OS.LINUX)
class SharedFileTest {
  private static final Path FOLDER = Path.of("/dev/shm");
  private static final long PID = ProcessHandle.current().pid();
  private static final long BYTES = 10_000;

  @Test
  void closingOneViewFreesItAndLeavesTheOtherWhole() throws IOException {
    try (SharedFile file = SharedFile.create(FOLDER, BYTES).orElseThrow();
        NativeBuffer other = SharedFile.attach(PID, file.handle(), BYTES).orElseThrow()) {
      NativeBuffer own = file.block();
      own.segment().set(JAVA_LONG, BYTES - 8, 42);
      assertThat(isShared(own)).isTrue();
      own.close();
      assertThat(isShared(own)).isFalse();
      own.segment().set(JAVA_LONG, BYTES - 8, 7);
      assertThat(other.segment().get(JAVA_LONG, BYTES - 8)).isEqualTo(42);
    }
  }

  @Test
  void aHandleFitsOnlyItsOwnFile() {
    SharedFile first = SharedFile.create(FOLDER, BYTES).orElseThrow();
    assertThat(SharedFile.attach(PID, first.handle(), BYTES + 1)).isEmpty();
    first.close();
    try (SharedFile second = SharedFile.create(FOLDER, BYTES).orElseThrow()) {
      long sameDescriptor = first.handle() >> 32 << 32 | (int) second.handle();
      assertThat(SharedFile.attach(PID, sameDescriptor, BYTES)).isEmpty();
      assertThat(SharedFile.attach(PID, second.handle(), BYTES)).isPresent();
    }
  }

  @Test
  void aViewMapsNoPageUntilItIsTouched() throws IOException {
    try (SharedFile file = SharedFile.create(FOLDER, 1 << 20).orElseThrow();
        NativeBuffer view = SharedFile.attach(PID, file.handle(), 1 << 20).orElseThrow()) {
      String start = Long.toHexString(view.segment().address()) + "-";
      assertThat(
              Files.readAllLines(Path.of("/proc/self/smaps")).stream()
                  .dropWhile(line -> !line.startsWith(start))
                  .filter(line -> line.startsWith("Rss:")))
          .first()
          .asString()
          .endsWith(" 0 kB");
    }
  }

  @Test
  void noRoomIsNoError() {
    assertThat(SharedFile.create(FOLDER, 1L << 60)).isEmpty();
    assertThat(SharedFile.create(FOLDER.resolve("no such folder"), BYTES)).isEmpty();
  }

  private static boolean isShared(NativeBuffer block) throws IOException {
    String start = Long.toHexString(block.segment().address()) + "-";
    return Files.readAllLines(Path.of("/proc/self/maps")).stream()
        .anyMatch(line -> line.startsWith(start) && line.contains(" rw-s "));
  }
}
