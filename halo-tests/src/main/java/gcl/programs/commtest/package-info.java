/**
 * {@code gcl commtest}: checks every cell after a halo exchange and times the exchange, beside a
 * plain reference. {@code CommTest} is the outline; {@code RankRun} is what one rank does.
 */
package gcl.programs.commtest;
