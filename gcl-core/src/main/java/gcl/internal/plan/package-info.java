/** Which region of which field goes where: pure functions of geometry or of index lists. */
package gcl.internal.plan;
