/** For the project's own benchmarks and tests. No solver needs it. */
package gcl.gpu.trial;
