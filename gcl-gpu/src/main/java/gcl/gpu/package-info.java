/** Gives each rank a device, and fields their memory on it. */
package gcl.gpu;
