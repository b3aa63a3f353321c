/**
 * {@code gcl sweep}: one program over modes and rank counts. Each run is a {@code gcl} process of
 * its own, so it starts as the profile says, and its failure does not end the sweep.
 */
package gcl.programs.sweep;
