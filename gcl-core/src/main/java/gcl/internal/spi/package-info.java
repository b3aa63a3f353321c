/**
 * All that a device module sees of the library, beside plans and settings. It implements {@link
 * gcl.internal.spi.DeviceProvider}, and reaches the other ranks through {@link
 * gcl.internal.spi.RankServices}. A device supplies memory and a whole executor, since in some
 * modes it is the device that signals and waits.
 */
package gcl.internal.spi;
