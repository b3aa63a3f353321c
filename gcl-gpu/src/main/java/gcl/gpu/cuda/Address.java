package gcl.gpu.cuda;

import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;

/** Converts between numbers and JCuda's pointers, whose addresses only a subclass can see. */
final class Address extends Pointer {
  /** Points to native memory of the host. */
  Address(long address) {
    super(address);
  }

  private Address(Pointer other) {
    super(other);
  }

  static long of(CUdeviceptr pointer) {
    var copy = new Address(pointer);
    return copy.getNativePointer() + copy.getByteOffset();
  }
}
