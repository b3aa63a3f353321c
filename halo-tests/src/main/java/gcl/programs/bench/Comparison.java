package gcl.programs.bench;

import gcl.geometry.Box;
import gcl.programs.bench.ResultTable.Row;

/**
 * How a piece of a solver fared beside its twin in C.
 *
 * @param cells the box that both computed
 * @param microseconds the rounds' times for a step
 * @param vectorBits those of {@link VectorisedProgram}
 * @param sameBits whether the checksums agreed
 */
public record Comparison(Box cells, Row microseconds, int vectorBits, boolean sameBits) {}
