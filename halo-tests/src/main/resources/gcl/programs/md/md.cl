// The kernels of gcl md, with one lane for each owned atom. Each atom sums over all its neighbours,
// so no lane writes to another's atom and the order of a sum is fixed.
// This text is both OpenCL C and CUDA. Run gcl-gpu/make-ptx after a change.

#if defined(__OPENCL_VERSION__)
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL FP_CONTRACT OFF
#define ENTRY __kernel
#define FUNCTION static inline
#define GLOBAL __global
#define ATOM ((long)get_global_id(0))
#define SQRT(x) sqrt(x)
#elif defined(__CUDA__)
#define ENTRY extern "C" __attribute__((global))
#define FUNCTION static __attribute__((device, always_inline))
#define GLOBAL
#define ATOM ((long)__nvvm_read_ptx_sreg_ctaid_x() * __nvvm_read_ptx_sreg_ntid_x() + __nvvm_read_ptx_sreg_tid_x())
#define SQRT(x) __nvvm_sqrt_rn_d(x)
#endif

// Where a table's padded points begin among a model's, and how they are spaced.
typedef struct {
  double first, size, perSpacing;
} Table;

// What never changes, as gcl.programs.md.DeviceKernels writes it. The tables' points follow.
typedef struct {
  double dt, mass, cutoffSquared, sigmaSquared, epsilon, energyShift;
  Table pair, density, embedding;
} Model;

// All kernels take the same arguments, with the owned atoms as a box from 0 to x1.
// Vectors hold x, y and z of one atom after another. The
// neighbours are a row with each atom's count, then one with each atom's first, and so on.
#define KERNEL(name) ENTRY void name(int x0, int x1, int y0, int y1, int z0, int z1,                \
    GLOBAL const Model *model, GLOBAL const int *neighbours, \
    GLOBAL double *position, GLOBAL double *momentum, GLOBAL double *force, GLOBAL const double *anchor,  \
    GLOBAL double *farthest, GLOBAL double *embeddingSlope, GLOBAL double *energy)

#define EACH_OWNED(i) long i = ATOM, atoms = x1; if (i >= atoms) return

// Runs the statement after it for each neighbour j within the cutoff, with d from i to j.
#define EACH_NEAR(i, j, d) \
  for (long rest = neighbours[i], at = i + atoms, j; rest > 0; rest--, at += atoms) \
    if (j = neighbours[at], d = between(position + 3 * i, position + 3 * j), d.square <= model->cutoffSquared)

typedef struct {
  double x, y, z, square;
} Gap;

typedef struct {
  double value, slope;
} Reading;

FUNCTION Gap between(GLOBAL const double *from, GLOBAL const double *to) {
  double x = to[0] - from[0], y = to[1] - from[1], z = to[2] - from[2];
  Gap gap = {x, y, z, x * x + y * y + z * z};
  return gap;
}

// Reads a table as gcl.programs.md.Table does. The index stays within it even for a NaN.
FUNCTION Reading look(GLOBAL const Model *model, GLOBAL const Table *table, double x) {
  double place = (x < 0 ? 0 : x) * table->perSpacing;
  long i = (long)(place < table->size ? place : table->size);
  GLOBAL const double *t = (GLOBAL const double *)(model + 1) + (long)table->first + i + 1;
  double f = place - i, g1 = t[1] - t[-1], g2 = t[2] - t[0];
  Reading reading = {t[0] + 0.5 * f * (g1 + f * (t[1] + t[-1] - 2 * t[0])),
                     (g1 + f * (g2 - g1)) * 0.5 * table->perSpacing};
  return reading;
}

// The first half of a step. It keeps the greatest squared distance from where the lists were made.
KERNEL(drift) {
  EACH_OWNED(i);
  for (long n = 3 * i; n < 3 * i + 3; n++) {
    momentum[n] += 0.5 * model->dt * force[n];
    position[n] += model->dt * momentum[n] / model->mass;
  }
  double moved = between(anchor + 3 * i, position + 3 * i).square;
  if (!(moved <= farthest[i])) farthest[i] = moved; // so that a NaN counts
}

KERNEL(kick) {
  EACH_OWNED(i);
  for (long n = 3 * i; n < 3 * i + 3; n++) momentum[n] += 0.5 * model->dt * force[n];
}

KERNEL(lennard_jones) {
  EACH_OWNED(i);
  double x = 0, y = 0, z = 0, pairs = 0;
  Gap d;
  EACH_NEAR(i, j, d) {
    double inverse = 1 / d.square, second = model->sigmaSquared * inverse, sixth = second * second * second;
    double pull = 24 * model->epsilon * inverse * sixth * (1 - 2 * sixth);
    x += pull * d.x, y += pull * d.y, z += pull * d.z;
    pairs += 4 * model->epsilon * sixth * (sixth - 1) - model->energyShift;
  }
  force[3 * i] = x, force[3 * i + 1] = y, force[3 * i + 2] = z;
  energy[i] = 0.5 * pairs;
}

KERNEL(embed) {
  EACH_OWNED(i);
  double density = 0;
  Gap d;
  EACH_NEAR(i, j, d) density += look(model, &model->density, SQRT(d.square)).value;
  Reading embedding = look(model, &model->embedding, density);
  energy[i] = embedding.value;
  embeddingSlope[i] = embedding.slope;
}

// Follows embed, once the ghosts have their owners' slopes.
KERNEL(embedded_forces) {
  EACH_OWNED(i);
  double x = 0, y = 0, z = 0, pairs = 0;
  Gap d;
  EACH_NEAR(i, j, d) {
    double r = SQRT(d.square);
    Reading pair = look(model, &model->pair, r);
    double slopes = embeddingSlope[i] + embeddingSlope[j];
    double pull = (pair.slope + slopes * look(model, &model->density, r).slope) / r;
    x += pull * d.x, y += pull * d.y, z += pull * d.z;
    pairs += pair.value;
  }
  force[3 * i] = x, force[3 * i + 1] = y, force[3 * i + 2] = z;
  energy[i] += 0.5 * pairs;
}
