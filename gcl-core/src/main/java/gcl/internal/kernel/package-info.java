/**
 * The loops that copy, combine and fill strided or listed memory. All unchecked access of an
 * exchange is in this package.
 */
package gcl.internal.kernel;
