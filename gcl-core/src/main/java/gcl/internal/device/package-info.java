/**
 * What a module implements to put fields on a device. A device supplies memory and a whole route,
 * since in some modes it is the device that signals and waits.
 */
package gcl.internal.device;
