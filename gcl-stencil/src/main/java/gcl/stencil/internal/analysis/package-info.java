/**
 * What follows from a body's graph and the grid: the cells that it covers, whether their order
 * matters, and the ghosts that it reads. All ranks work out the same, with no message.
 */
package gcl.stencil.internal.analysis;
