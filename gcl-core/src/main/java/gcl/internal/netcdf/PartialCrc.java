package gcl.internal.netcdf;

import java.lang.foreign.MemorySegment;
import java.util.zip.CRC32C;

/**
 * One rank's share of the CRC-32C of a range of a file. A CRC is linear: if each byte of the range
 * is in one share, the exclusive or of the shares is the range's CRC, however the bytes were dealt.
 */
public final class PartialCrc {
  /** Castagnoli's polynomial. As in the CRC itself, the highest bit is the constant term. */
  private static final int POLYNOMIAL = 0x82F6_3B78;

  private static final int ONE = 1 << 31;

  private final CRC32C piece = new CRC32C();
  private final long end;
  private long reached;
  private int share;
  private long lastDistance;
  private int lastFactor = ONE;

  /** Starts an empty share of the range that ends just before {@code end}. */
  public PartialCrc(long end) {
    this.end = end;
    this.reached = end;
  }

  /** Returns the CRC of some bytes. */
  public static int of(byte[] bytes) {
    var crc = new CRC32C();
    crc.update(bytes);
    return (int) crc.getValue();
  }

  /** Adds the bytes at a position, which lies after all that were added before. */
  public void add(long position, MemorySegment bytes) {
    piece.reset();
    piece.update(bytes.asByteBuffer());
    long next = position + bytes.byteSize();
    share = followedBy(next - reached) ^ (int) piece.getValue();
    reached = next;
  }

  public int share() {
    return followedBy(end - reached);
  }

  /** Returns what the share so far gives to a CRC that ends this many bytes further on. */
  private int followedBy(long bytes) {
    if (share == 0) {
      return 0;
    }
    if (bytes != lastDistance) { // rows lie at equal distances
      lastDistance = bytes;
      lastFactor = ONE;
      int square = ONE >>> Byte.SIZE;
      for (long rest = bytes; rest != 0; rest >>>= 1) {
        lastFactor = (rest & 1) == 0 ? lastFactor : multiply(lastFactor, square);
        square = multiply(square, square);
      }
    }
    return multiply(share, lastFactor);
  }

  private static int multiply(int a, int b) {
    int product = 0;
    for (; a != 0; a <<= 1) {
      product ^= (a >> 31) & b;
      b = (b >>> 1) ^ (-(b & 1) & POLYNOMIAL);
    }
    return product;
  }
}
