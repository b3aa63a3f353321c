/**
 * What can go wrong while a job runs. Bad arguments and calls out of order throw the JDK's {@link
 * IllegalArgumentException} and {@link IllegalStateException}.
 */
package gcl.error;
