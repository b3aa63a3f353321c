/** {@code gcl bench stencil}: loop bodies as stencils, beside their twins in vectorised C. */
package gcl.programs.bench.stencil;
