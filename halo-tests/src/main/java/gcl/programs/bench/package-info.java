/** What the benchmarks share: the programs that they are compared with, and charts. */
package gcl.programs.bench;
