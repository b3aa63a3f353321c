/** The front door: {@link gcl.World} picks the transport and starts the ranks. */
package gcl;
