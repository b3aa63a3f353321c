# A Slurm cluster whose MPI starts through PMIx. `srun --mpi=list` shows what yours offers; an MPICH
# usually needs --mpi=pmi2.
# Has been run: in the tests, by srun and by sbatch, with Slurm 22.05 and Open MPI 4.1 on one host.

LAUNCHER      = srun
LAUNCHER_ARGS = --mpi=pmix
TIME          = 00:30:00

# PARTITION      = compute
# ACCOUNT        = my-project
# RANKS_PER_HOST = 64
# MODULES        = openmpi
