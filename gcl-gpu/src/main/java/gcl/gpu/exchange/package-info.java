/** The four modes, written once for any driver: from a plan to launches, flags and messages. */
package gcl.gpu.exchange;
