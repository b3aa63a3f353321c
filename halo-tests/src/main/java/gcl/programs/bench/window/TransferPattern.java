package gcl.programs.bench.window;

import gcl.window.Region;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** A kind of transfer whose overlap is measured. */
record TransferPattern(TransferKind kind, Arrangement arrangement) {
  static final List<TransferPattern> ALL =
      List.of(
          new TransferPattern(TransferKind.PUT, Arrangement.CONTIGUOUS),
          new TransferPattern(TransferKind.GET, Arrangement.CONTIGUOUS),
          new TransferPattern(TransferKind.PUT, Arrangement.STRIDED),
          new TransferPattern(TransferKind.GET, Arrangement.STRIDED),
          new TransferPattern(TransferKind.ACCUMULATE, Arrangement.STRIDED),
          new TransferPattern(TransferKind.PUT, Arrangement.VECTOR),
          new TransferPattern(TransferKind.GET, Arrangement.VECTOR),
          new TransferPattern(TransferKind.ACCUMULATE, Arrangement.VECTOR));

  enum Arrangement {
    CONTIGUOUS,
    STRIDED,
    VECTOR
  }

  /** Returns how many doubles a piece has: the squarest way to cut the message up evenly. */
  int pieceLength(int doubles) {
    int pieces = arrangement == Arrangement.CONTIGUOUS ? 1 : (int) Math.sqrt(doubles);
    while (doubles % pieces != 0) {
      pieces--;
    }
    return doubles / pieces;
  }

  /** Returns pieces with gaps as long as themselves between. */
  Region region(int doubles) {
    int pieces = doubles / pieceLength(doubles);
    long bytes = (long) pieceLength(doubles) * Double.BYTES;
    long[] offsets = new long[pieces];
    long[] lengths = new long[pieces];
    Arrays.setAll(offsets, piece -> 2 * bytes * piece);
    Arrays.fill(lengths, bytes);
    return switch (arrangement) {
      case CONTIGUOUS -> Region.of(0, bytes);
      case STRIDED -> Region.of(0, bytes).repeated(pieces, 2 * bytes);
      case VECTOR -> Region.ofPieces(offsets, lengths);
    };
  }

  @Override
  public String toString() {
    return arrangement.name().toLowerCase(Locale.ROOT) + " " + kind;
  }
}
