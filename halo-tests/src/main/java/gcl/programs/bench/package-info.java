/** What the benchmarks share: the C programs beside them, their table of results, and charts. */
package gcl.programs.bench;
