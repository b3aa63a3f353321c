/**
 * {@code gcl check}: the one contract suite, which every transport passes. {@link
 * gcl.programs.check.Checks} lists the checks.
 */
package gcl.programs.check;
