/**
 * Where a rank's time goes: totals for a summary, spans for a trace, and events for JDK Flight
 * Recorder. Nothing here sends a message; {@code gcl.internal.runtime.Profiling} brings the ranks'
 * records together.
 */
package gcl.internal.trace;
