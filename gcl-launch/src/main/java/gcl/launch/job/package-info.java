/** {@code gcl job}: any command as a Slurm batch script. */
package gcl.launch.job;
