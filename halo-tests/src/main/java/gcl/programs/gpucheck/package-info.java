/** {@code gcl check-gpu}, which tries all that the library does on a GPU, part by part. */
package gcl.programs.gpucheck;
