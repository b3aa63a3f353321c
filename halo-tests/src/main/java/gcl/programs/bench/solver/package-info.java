/** Benchmarks of what a whole solver pays: exact sums, and a stencil with its exchange. */
package gcl.programs.bench.solver;
