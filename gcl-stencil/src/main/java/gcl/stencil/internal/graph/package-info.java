/**
 * What a body does at one cell, as a graph of operations with no branches, loops or calls of the
 * user's methods. The analysis and the back ends see a body only in this form.
 */
package gcl.stencil.internal.graph;
