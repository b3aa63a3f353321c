package gcl.io;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;
import static gcl.io.Jobs.onGrid;
import static gcl.io.Jobs.refused;
import static java.nio.ByteOrder.BIG_ENDIAN;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;

import gcl.comm.Communicator;
import gcl.geometry.Box;
import gcl.global.Global;
import gcl.grid.DoubleField;
import gcl.grid.Grid;
import gcl.grid.GridField;
import gcl.memory.ScalarType;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RawVolumeTest {
  @TempDir Path folder;

  /** The header's odd length makes values straddle the blocks. */
  @ParameterizedTest
  @EnumSource
  void everyTypeKeepsItsBitsInEitherByteOrder(ScalarType type) throws IOException {
    Box size = Box.of(61, 47, 33);
    byte[] values = Values.stored(size, 2, type.bytes(), 1);
    for (ByteOrder order : List.of(BIG_ENDIAN, LITTLE_ENDIAN)) {
      byte[] bytes = new byte[5 + values.length + 4];
      for (int n = 0; n < values.length; n++) {
        bytes[5 + (order.equals(BIG_ENDIAN) ? n : n ^ (type.bytes() - 1))] = values[n];
      }
      Path path = Files.write(folder.resolve("volume.raw"), bytes);
      onGrid(
          order.equals(BIG_ENDIAN) ? 1 : 3,
          Grid.of(61, 47, 33).halo(1),
          grid -> {
            GridField field = grid.field("v").axes(Y, Z, X).components(2).of(type);
            Values.poison(field);
            RawVolume.of(path, type, order).header(5).trailer(4).readInto(field);
            Values.check(1, field);
          });
    }
  }

  @Test
  void aFortranRecordsLengthTellsAWrongByteOrder() throws IOException {
    ByteBuffer record =
        ByteBuffer.allocate(16).order(LITTLE_ENDIAN).putInt(8).putFloat(1).putFloat(2).putInt(8);
    Path path = Files.write(folder.resolve("fort.10"), record.array());
    onGrid(
        2,
        Grid.of(2),
        grid -> {
          DoubleField u = grid.doubles("u");
          refused(
              grid.communicator(),
              () -> RawVolume.of(path, ScalarType.FLOAT, BIG_ENDIAN).fortranRecord().readInto(u),
              "byte order");
          RawVolume.of(path, ScalarType.FLOAT, LITTLE_ENDIAN).fortranRecord().readInto(u);
          assertThat(Global.sum(u)).isEqualTo(3);
        });
  }

  @Test
  void aWindowOfAnUnsignedScanKeepsItsValuesInAnyTypeThatHoldsThem() throws IOException {
    Box scan = Box.of(9, 8, 7);
    ByteBuffer bytes = ByteBuffer.allocate(2 * (int) scan.cells()).order(LITTLE_ENDIAN);
    scan.forEach((i, j, k) -> bytes.putShort((short) (65_535 - i - 10 * j - 100 * k)));
    Path path = Files.write(folder.resolve("scan.raw"), bytes.array());
    RawVolume volume = RawVolume.of(path, ScalarType.UNSIGNED_SHORT, LITTLE_ENDIAN);
    onGrid(
        3,
        Grid.of(7, 5, 3),
        grid -> {
          Communicator comm = grid.communicator();
          DoubleField u = grid.doubles("u");
          volume.window(scan, 2, 1, 4).readInto(u);
          u.owned()
              .forEach(
                  (i, j, k) -> assertThat(u.get(i, j, k)).isEqualTo(65_123 - i - 10 * j - 100 * k));
          GridField signed = grid.field("signed").shorts();
          refused(
              comm, () -> volume.window(scan, 0, 0, 0).readInto(signed), "short cannot hold 655");
          assertThat(Global.norm1(signed)).isZero();
          refused(comm, () -> volume.window(scan, 3, 0, 0).readInto(u), "7 points in x from 3 on");
          refused(
              comm,
              () -> volume.readInto(u),
              "has 1008 bytes",
              "7x5x3 cells of 2 bytes",
              "make 210");
          refused(comm, () -> volume.header(comm.rank()).readInto(u), "ranks disagree");
          RawVolume missing = RawVolume.of(folder.resolve("none"), ScalarType.BYTE, BIG_ENDIAN);
          refused(comm, () -> missing.readInto(u), "no such file");
        });
  }
}
