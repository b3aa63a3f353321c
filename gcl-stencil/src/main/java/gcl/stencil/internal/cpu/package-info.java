/**
 * Runs a graph on the processor. A {@link gcl.stencil.internal.cpu.CpuKernel} cuts it into loops
 * that the JIT can digest, and writes each as a class of scalar or vector code.
 */
package gcl.stencil.internal.cpu;
