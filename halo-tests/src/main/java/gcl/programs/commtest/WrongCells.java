package gcl.programs.commtest;

import gcl.comm.Codec;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.BitSet;
import java.util.List;

/**
 * The wrong cells of one rank.
 *
 * @param count over all checked steps
 * @param first the first few, described for the report
 * @param columns which (i, j) have one, at any level of any tracer: x fastest, ghosts included
 */
record WrongCells(long count, List<String> first, BitSet columns) {
  static final Codec<WrongCells> CODEC = Codec.of(WrongCells::write, WrongCells::read);

  boolean validated() {
    return count == 0;
  }

  private void write(DataOutput out) throws IOException {
    out.writeLong(count);
    Codec.STRING.write(String.join("\n", first), out);
    Codec.LONGS.write(columns.toLongArray(), out);
  }

  private static WrongCells read(DataInput in) throws IOException {
    return new WrongCells(
        in.readLong(),
        Codec.STRING.read(in).lines().toList(),
        BitSet.valueOf(Codec.LONGS.read(in)));
  }
}
