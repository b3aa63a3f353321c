/** {@code gcl job}: any command as a batch script for Slurm or PBS. */
package gcl.launch.job;
