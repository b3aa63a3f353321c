/**
 * Which points are copies of which, and which rank owns which box: the two things that the planner
 * asks about a grid.
 */
package gcl.internal.topology;
