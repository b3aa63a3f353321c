/** What a job costs each rank as the ranks grow in number. */
package gcl.programs.bench.scale;
