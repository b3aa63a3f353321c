// Runs the source of gcl md's kernels. They have no barriers, so a lane is a turn of a loop.
#include "stand_in.h"

static __thread long atom;

#define ENTRY static
#define FUNCTION static inline
#define GLOBAL
#define ATOM atom
#define SQRT(x) __builtin_sqrt(x)
#include "../../../../halo-tests/src/main/resources/gcl/programs/md/md.cl"

static const struct {
  const char *name;
  __typeof__(drift) *run;
} kernels[] = {{"drift", drift}, {"kick", kick}, {"lennard_jones", lennard_jones},
               {"embed", embed}, {"embedded_forces", embedded_forces}};

int findMdKernel(const char *name) {
  for (unsigned n = 0; n < sizeof kernels / sizeof *kernels; n++) {
    if (!strcmp(name, kernels[n].name)) return n;
  }
  return -1;
}

void runMdKernel(Context *context, Work *launch) {
  long atoms = launch->arguments[0], one = atoms * sizeof(double);
  long least[MD_ARGUMENTS] = {0, sizeof(Model), atoms * sizeof(int), 3 * one, 3 * one, 3 * one, 3 * one, one, one, one};
  void *at[MD_ARGUMENTS];
  for (int n = 1; n < MD_ARGUMENTS; n++) {
    if (!(at[n] = resolve(context, launch->arguments[n], least[n]))) {
      undefined("a kernel touched memory that is not open to it");
      return;
    }
  }
  for (atom = (long)launch->groups * launch->lanes; atom-- > 0;) {
    kernels[launch->kernel].run(atoms, at[1], at[2], at[3], at[4], at[5], at[6], at[7], at[8], at[9]);
  }
}
