/**
 * Random stencils, and the plain loops that they must equal. A {@code Scenario} comes from a seed,
 * {@code Programs} compiles its source, and a {@code Trial} runs it both ways.
 */
package gcl.stencil.random;
