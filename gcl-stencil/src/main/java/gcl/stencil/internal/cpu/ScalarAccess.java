package gcl.stencil.internal.cpu;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import gcl.internal.kernel.Raw;

/**
 * How scalar loops reach the library's memory. The JIT compiles each of these within moments, and
 * once for all loops. A loop that is not yet compiled itself would take a microsecond for an access
 * of its own.
 *
 * <p>The assertions also make each method too long for the JIT's first tier to inline.
 */
final class ScalarAccess {
  private ScalarAccess() {}

  static double loadDouble(long address) {
    assert address == Raw.inBounds(address) : address;
    return Raw.MEMORY.get(JAVA_DOUBLE_UNALIGNED, address);
  }

  static void store(long address, double value) {
    assert address == Raw.inBounds(address) : address;
    Raw.MEMORY.set(JAVA_DOUBLE_UNALIGNED, address, value);
  }

  static float loadFloat(long address) {
    assert address == Raw.inBounds(address) : address;
    return Raw.MEMORY.get(JAVA_FLOAT_UNALIGNED, address);
  }

  static void store(long address, float value) {
    assert address == Raw.inBounds(address) : address;
    Raw.MEMORY.set(JAVA_FLOAT_UNALIGNED, address, value);
  }

  static long loadLong(long address) {
    assert address == Raw.inBounds(address) : address;
    return Raw.MEMORY.get(JAVA_LONG_UNALIGNED, address);
  }

  static void store(long address, long value) {
    assert address == Raw.inBounds(address) : address;
    Raw.MEMORY.set(JAVA_LONG_UNALIGNED, address, value);
  }

  static int loadInt(long address) {
    assert address == Raw.inBounds(address) : address;
    return Raw.MEMORY.get(JAVA_INT_UNALIGNED, address);
  }

  static void store(long address, int value) {
    assert address == Raw.inBounds(address) : address;
    Raw.MEMORY.set(JAVA_INT_UNALIGNED, address, value);
  }

  static short loadShort(long address) {
    assert address == Raw.inBounds(address) : address;
    return Raw.MEMORY.get(JAVA_SHORT_UNALIGNED, address);
  }

  static void store(long address, short value) {
    assert address == Raw.inBounds(address) : address;
    Raw.MEMORY.set(JAVA_SHORT_UNALIGNED, address, value);
  }

  static byte loadByte(long address) {
    assert address == Raw.inBounds(address) : address;
    return Raw.MEMORY.get(JAVA_BYTE, address);
  }

  static void store(long address, byte value) {
    assert address == Raw.inBounds(address) : address;
    Raw.MEMORY.set(JAVA_BYTE, address, value);
  }
}
