/** Copies of strided memory. All unchecked access of an exchange is in this package. */
package gcl.kernel;
