package gcl.stencil.internal.cpu;

import java.lang.classfile.TypeKind;

/**
 * Where generated code finds a value.
 *
 * @param holder pushes the array or the segment
 * @param offset pushes the value's place in that, as a {@code long}
 */
record MemoryOperand(MemoryKind memory, TypeKind kind, Runnable holder, Runnable offset) {}
