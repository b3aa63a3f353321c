/* PETSc's DMDA: each field is a local vector, whose ghosts are updated in place. */
#include "harness.h"

#include <petscdmda.h>

static DM grid;
static Vec *vector;

static void plan(MPI_Comm cart) {
  int width = 0;
  DMBoundaryType edge[3];
  for (int axis = 0; axis < 3; axis++) {
    if (halo[axis] > width) width = halo[axis];
    edge[axis] = halo[axis] ? DM_BOUNDARY_PERIODIC : DM_BOUNDARY_NONE;
  }
  for (int axis = 0; axis < 3; axis++)
    if (halo[axis] != width && (halo[axis] || ranks[axis] > 1)) {
      fputs("a DMDA has one width for all axes\n", stderr);
      MPI_Abort(MPI_COMM_WORLD, 2);
    }
  /* PETSc numbers ranks with x fastest. */
  MPI_Comm_split(cart, 0, place[0] + ranks[0] * (place[1] + ranks[1] * place[2]), &PETSC_COMM_WORLD);
  PetscCallAbort(cart, PetscInitializeNoArguments());
  PetscCallAbort(cart, DMDACreate3d(PETSC_COMM_WORLD, edge[0], edge[1], edge[2], DMDA_STENCIL_BOX,
                                    owned[0] * ranks[0], owned[1] * ranks[1], owned[2] * ranks[2],
                                    ranks[0], ranks[1], ranks[2], 1, width, NULL, NULL, NULL, &grid));
  PetscCallAbort(cart, DMSetUp(grid));
  vector = malloc(nfields * sizeof *vector);
  for (int n = 0; n < nfields; n++)
    PetscCallAbort(cart, VecCreateSeqWithArray(PETSC_COMM_SELF, 1, stride[3], field[n], &vector[n]));
}

static void exchange(void) {
  for (int n = 0; n < nfields; n++) {
    PetscCallAbort(PETSC_COMM_WORLD, DMLocalToLocalBegin(grid, vector[n], INSERT_VALUES, vector[n]));
    PetscCallAbort(PETSC_COMM_WORLD, DMLocalToLocalEnd(grid, vector[n], INSERT_VALUES, vector[n]));
  }
}
