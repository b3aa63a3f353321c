/**
 * The checking mode. It goes cell by cell, and shares no kernel or route with the exchanges that it
 * checks.
 */
package gcl.internal.checking;
