/** Shares a grid out by a mask and by weights. These are pure functions, alike on all ranks. */
package gcl.internal.balance;
