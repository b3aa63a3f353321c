/* The textbook exchange: MPI subarray datatypes in persistent requests, one axis after another. */
#include "harness.h"

static MPI_Request request[3][4];

/* The lines of all fields that begin at `first` along an axis, with the ghosts of earlier axes. */
static MPI_Datatype slab(int axis, int first) {
  int size[4] = {total[0], total[1], total[2], nfields}, part[4], start[4];
  for (int a = 0; a < 4; a++) {
    int whole = a < axis || a == 3;
    part[a] = whole ? size[a] : a == axis ? halo[a] : owned[a];
    start[a] = whole ? 0 : a == axis ? first : halo[a];
  }
  MPI_Datatype type;
  MPI_Type_create_subarray(4, size, part, start, MPI_ORDER_FORTRAN, MPI_DOUBLE, &type);
  MPI_Type_commit(&type);
  return type;
}

static void plan(MPI_Comm cart) {
  for (int axis = 0; axis < 3; axis++) {
    if (!halo[axis]) continue;
    int low, high, h = halo[axis], n = owned[axis];
    MPI_Cart_shift(cart, axis, 1, &low, &high);
    MPI_Recv_init(field[0], 1, slab(axis, 0), low, 1, cart, &request[axis][0]);
    MPI_Recv_init(field[0], 1, slab(axis, h + n), high, 0, cart, &request[axis][1]);
    MPI_Send_init(field[0], 1, slab(axis, h), low, 0, cart, &request[axis][2]);
    MPI_Send_init(field[0], 1, slab(axis, n), high, 1, cart, &request[axis][3]);
  }
}

static void exchange(void) {
  for (int axis = 0; axis < 3; axis++) {
    if (!halo[axis]) continue;
    MPI_Startall(4, request[axis]);
    MPI_Waitall(4, request[axis], MPI_STATUSES_IGNORE);
  }
}
