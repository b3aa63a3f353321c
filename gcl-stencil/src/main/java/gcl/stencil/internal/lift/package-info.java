/**
 * Lifts a lambda's bytecode to a graph, by running it with symbolic indices. Calls are inlined and
 * loops unrolled. Both sides of a branch on data are run, and their results are merged by selects.
 */
package gcl.stencil.internal.lift;
