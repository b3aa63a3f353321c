package gcl.window;

import gcl.internal.transport.mpi.binding.MpiWindow.Verb;
import gcl.memory.ScalarType;
import java.lang.foreign.MemorySegment;

/**
 * One transfer, checked.
 *
 * @param here the region of {@code memory}, which is the caller's
 * @param there the region of the part of {@code rank}
 */
record TransferCall(
    Verb verb,
    Scale scale,
    ScalarType type,
    MemorySegment memory,
    Region here,
    int rank,
    Region there) {}
