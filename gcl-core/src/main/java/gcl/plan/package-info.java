/** Which region of which field goes where: pure functions of geometry. */
package gcl.plan;
