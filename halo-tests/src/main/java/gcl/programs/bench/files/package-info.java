/** The benchmarks of files: a checkpoint, output behind a solver, and reading NetCDF-4. */
package gcl.programs.bench.files;
