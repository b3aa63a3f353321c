package gcl.window;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import gcl.World;
import gcl.comm.Span;
import gcl.error.RankFailedException;
import gcl.internal.runtime.Jobs;
import gcl.internal.settings.Setting;
import gcl.internal.settings.Settings;
import gcl.memory.ScalarType;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What {@code gcl check} cannot show: failing jobs, the helper thread and the tuned sums. */
class WindowTest {
  private static final Settings WITH_COURIER =
      Settings.load().with(Setting.BACKGROUND_COPY, "on", "the test");

  @Test
  void aLargePutLandsWhileItsCallerStaysOutOfTheLibrary() {
    byte[] ones = new byte[1 << 20];
    Arrays.fill(ones, (byte) 1);
    Jobs.onThreads(
        2,
        WITH_COURIER,
        comm -> {
          try (Window window = Window.allocate(comm, ones.length)) {
            Transfer put = window.startPut(Span.of(ones), 1 - comm.rank(), 0);
            while (window.segment().mismatch(MemorySegment.ofArray(ones)) >= 0) {
              Thread.onSpinWait();
            }
            put.await();
            assertThat(put.test()).isTrue();
          }
        });
  }

  /** The JVM reports a page beyond the end of a mapped file with an Error. */
  @Test
  void aPutThatFailsInTheBackgroundIsNotTakenForComplete(@TempDir Path folder) throws IOException {
    try (var file = FileChannel.open(folder.resolve("source"), CREATE, READ, WRITE)) {
      MemorySegment source = file.map(MapMode.READ_WRITE, 0, 1 << 20, Arena.ofAuto());
      file.truncate(0);
      Jobs.onThreads(
          1,
          WITH_COURIER,
          comm -> {
            try (Window window = Window.allocate(comm, source.byteSize())) {
              Transfer put = window.startPut(Span.of(source, ScalarType.BYTE), 0, 0);
              assertThatThrownBy(
                      () -> {
                        while (!put.test()) {
                          Thread.onSpinWait();
                        }
                      })
                  .isInstanceOf(InternalError.class);
            }
          });
    }
  }

  /** The elements straddle the borders between locks. */
  @Test
  void ranksAndTheirHelpersLoseNoUnalignedSum() {
    int rounds = 200;
    double[] ones = new double[20_000];
    Arrays.fill(ones, 1);
    Jobs.onThreads(
        3,
        WITH_COURIER,
        comm -> {
          try (Window window = Window.allocate(comm, 3 + ones.length * 8L)) {
            for (int round = 0; round < rounds; round++) {
              window.startAccumulate(Scale.ONE, Span.of(ones), 0, 3);
              window.accumulate(Scale.of(2), Span.of(ones), 0, 3);
            }
            window.barrier();
            if (comm.rank() == 0) {
              assertThat(window.segment().asSlice(3).toArray(JAVA_DOUBLE_UNALIGNED))
                  .containsOnly(3.0 * 3 * rounds);
            }
          }
        });
  }

  @Test
  void aRankThatFailsInsideItsTryIsTheOneReported() {
    assertThatThrownBy(
            () ->
                World.run(
                    2,
                    comm -> {
                      try (Window window = Window.allocate(comm, 1 << 20)) {
                        if (comm.rank() == 1) {
                          throw new ArithmeticException("diverged");
                        }
                        for (int n = 0; n < 200; n++) {
                          window.put(Span.of(new byte[1 << 20]), 1, 0);
                        }
                        window.awaitFlag(0, 1);
                      }
                    }))
        .isInstanceOf(RankFailedException.class)
        .hasRootCauseMessage("diverged");
  }

  @Test
  void aFlagThatNobodyRaisesIsADeadlock() {
    assertThatThrownBy(() -> World.run(2, comm -> Window.allocate(comm, 16).awaitFlag(8, 2)))
        .rootCause()
        .hasMessageContainingAll("deadlock", "flag at offset 8 to rise from 0 to 2");
  }

  @ParameterizedTest
  @EnumSource(names = {"DOUBLE", "FLOAT"})
  void longSumsGiveWhatSingleElementsDo(ScalarType type) {
    var random = new Random(5);
    var adder = new Adder();
    int bytes = 1237 * type.bytes();
    MemorySegment values =
        MemorySegment.ofArray(random.ints(bytes / 4, 0x3f000000, 0x40000000).toArray());
    MemorySegment offHeap = Arena.ofAuto().allocate(bytes).copyFrom(values);
    for (MemorySegment source : new MemorySegment[] {values, offHeap, offHeap.asReadOnly()}) {
      MemorySegment tuned = Arena.ofAuto().allocate(bytes + 1).asSlice(1).copyFrom(values);
      MemorySegment plain = Arena.ofAuto().allocate(bytes).copyFrom(values);
      adder.add(Scale.of(0.3), type, source, 0, tuned, 0, bytes);
      for (int at = 0; at < bytes; at += type.bytes()) {
        adder.add(Scale.of(0.3), type, source, at, plain, at, type.bytes());
      }
      assertThat(tuned.toArray(JAVA_BYTE))
          .isEqualTo(plain.toArray(JAVA_BYTE))
          .isNotEqualTo(offHeap.toArray(JAVA_BYTE));
    }
  }

  @Test
  @Tag("slow")
  void aPartMayBeOverTwoGibibytes() {
    long last = (1L << 31) + 8;
    World.run(
        2,
        comm -> {
          try (Window window = Window.allocate(comm, comm.rank() == 0 ? last + 8 : 0)) {
            Region ends = Region.of(0, 8).repeated(2, last);
            window.accumulate(Scale.ONE, Span.of(new long[] {1, 7}), Region.of(0, 16), 0, ends);
            window.barrier();
            assertThat(window.fetchAndAdd(0, last, 0)).isEqualTo(14);
          }
        });
  }
}
