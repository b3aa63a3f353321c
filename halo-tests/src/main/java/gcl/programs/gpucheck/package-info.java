/** {@code gcl check-gpu}, which tries the library on a GPU, part by part. */
package gcl.programs.gpucheck;
