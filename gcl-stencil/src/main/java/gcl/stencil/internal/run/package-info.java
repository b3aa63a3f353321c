/**
 * Runs stencils on a rank. A body has a <em>version</em> for each set of the values that shape its
 * code. A <em>step</em> is one run of a version with the exchange before it and the swaps after it.
 * A <em>pass</em> is some steps that go over memory together, and a <em>schedule</em> is the passes
 * of a whole call.
 */
package gcl.stencil.internal.run;
