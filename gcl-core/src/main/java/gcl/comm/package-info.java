/**
 * Communicators: collectives and messages between ranks, alike on every transport. Data of a known
 * count goes as a {@link gcl.comm.Span}, and any other value through a {@link gcl.comm.Codec}.
 */
package gcl.comm;
