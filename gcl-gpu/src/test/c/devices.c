// Devices, contexts and modules.
#include "stand_in.h"

__thread Context *current;
_Atomic int broken;
static _Atomic int started;
static Context primaries[MOST_DEVICES] = {{0}, {1}, {2}, {3}, {4}, {5}, {6}, {7}};

typedef struct {
  Context *context;
  char *ptx;
} Module;

typedef struct {
  Module *module;
  int mdKernel; // -1 for the exchange's
} Function;

#define ON_DEVICE(device) do { REQUIRE(started, NOT_INITIALIZED); \
  REQUIRE(device >= 0 && device < setting("STAND_IN_DEVICES", 2), INVALID_DEVICE); } while (0)

int setting(const char *name, int fallback) {
  const char *text = getenv(name);
  return text ? atoi(text) : fallback;
}

int undefined(const char *what) {
  fprintf(stderr, "CUDA stand-in: %s\n", what);
  return broken = ILLEGAL_ADDRESS;
}

int cuDriverGetVersion(int *version) {
  *version = 12000;
  return SUCCESS;
}

int cuInit(unsigned flags) {
  REQUIRE(flags == 0, INVALID_VALUE);
  REQUIRE(setting("STAND_IN_DEVICES", 2) > 0, NO_DEVICE);
  started = 1;
  return SUCCESS;
}

int cuDeviceGetCount(int *count) {
  REQUIRE(started, NOT_INITIALIZED);
  *count = setting("STAND_IN_DEVICES", 2);
  return SUCCESS;
}

int cuDeviceGet(int *device, int ordinal) {
  ON_DEVICE(ordinal);
  *device = ordinal;
  return SUCCESS;
}

int cuDeviceGetName(char *name, int length, int device) {
  ON_DEVICE(device);
  snprintf(name, length, "CUDA stand-in %d (a CPU)", device);
  return SUCCESS;
}

int cuDeviceGetPCIBusId(char *id, int length, int device) {
  ON_DEVICE(device);
  snprintf(id, length, "0000:%02x:00.0", device);
  return SUCCESS;
}

int cuDeviceGetAttribute(int *value, int attribute, int device) {
  enum { MULTIPROCESSOR_COUNT = 16, COMPUTE_CAPABILITY_MAJOR = 75 };
  ON_DEVICE(device);
  REQUIRE(attribute == MULTIPROCESSOR_COUNT || attribute == COMPUTE_CAPABILITY_MAJOR, INVALID_VALUE);
  *value = attribute == MULTIPROCESSOR_COUNT ? 4 : 9;
  return SUCCESS;
}

int cuDeviceCanAccessPeer(int *can, int device, int peer) {
  ON_DEVICE(device);
  ON_DEVICE(peer);
  *can = device != peer && setting("STAND_IN_PEERS", 1);
  return SUCCESS;
}

int cuDevicePrimaryCtxRetain(Context **context, int device) {
  ON_DEVICE(device);
  *context = &primaries[device];
  return SUCCESS;
}

int cuCtxCreate_v2(Context **context, unsigned flags, int device) {
  ON_DEVICE(device);
  REQUIRE(flags == 0, INVALID_VALUE);
  *context = current = calloc(1, sizeof(Context));
  current->device = device;
  return SUCCESS;
}

int cuCtxSetCurrent(Context *context) {
  REQUIRE(started, NOT_INITIALIZED);
  current = context;
  return SUCCESS;
}

int cuCtxGetDevice(int *device) {
  IN_CONTEXT();
  *device = current->device;
  return SUCCESS;
}

int cuCtxEnablePeerAccess(Context *peer, unsigned flags) {
  IN_CONTEXT();
  REQUIRE(peer && peer != current, INVALID_CONTEXT);
  REQUIRE(flags == 0, INVALID_VALUE);
  REQUIRE(peer->device != current->device && setting("STAND_IN_PEERS", 1), PEER_ACCESS_UNSUPPORTED);
  REQUIRE(!(current->peers & 1u << peer->device), PEER_ACCESS_ALREADY_ENABLED);
  current->peers |= 1u << peer->device;
  return SUCCESS;
}

int cuModuleLoadData(Module **module, const char *ptx) {
  IN_CONTEXT();
  const char *version = strstr(ptx, ".version ");
  REQUIRE(version && atof(version + strlen(".version ")) <= 8.0, UNSUPPORTED_PTX_VERSION);
  awaitAllStreams();
  *module = malloc(sizeof(Module));
  **module = (Module){current, strdup(ptx)};
  return SUCCESS;
}

int cuModuleGetFunction(Function **function, Module *module, const char *name) {
  IN_CONTEXT();
  REQUIRE(module && module->context == current, INVALID_HANDLE);
  char entry[128];
  snprintf(entry, sizeof entry, ".entry %s(", name);
  int mdKernel = findMdKernel(name);
  REQUIRE((mdKernel >= 0 || !strcmp(name, "exchange")) && strstr(module->ptx, entry), NOT_FOUND);
  *function = malloc(sizeof(Function));
  **function = (Function){module, mdKernel};
  return SUCCESS;
}

int cuModuleUnload(Module *module) {
  IN_CONTEXT();
  REQUIRE(module && module->context == current, INVALID_HANDLE);
  awaitAllStreams();
  free(module->ptx);
  *module = (Module){0};
  return SUCCESS;
}

int cuFuncGetAttribute(int *value, int attribute, Function *function) {
  enum { MAX_THREADS_PER_BLOCK = 0 };
  IN_CONTEXT();
  REQUIRE(function && function->module->context == current, INVALID_HANDLE);
  REQUIRE(attribute == MAX_THREADS_PER_BLOCK, INVALID_VALUE);
  *value = MOST_LANES;
  return SUCCESS;
}

// Lets a test see how long the kernel that this thread launched last may wait, in nanoseconds.
static __thread long timeout;
long standInTimeout(void) { return timeout; }

int cuLaunchKernel(Function *function, unsigned gridX, unsigned gridY, unsigned gridZ, unsigned blockX,
                   unsigned blockY, unsigned blockZ, unsigned sharedBytes, Stream *stream,
                   void **parameters, void **extra) {
  enum { TIMEOUT = 3 };
  IN_CONTEXT();
  REQUIRE(function && function->module->context == current, INVALID_HANDLE);
  REQUIRE(gridX >= 1 && gridX <= INT32_MAX && gridY == 1 && gridZ == 1, INVALID_VALUE);
  REQUIRE(blockX >= 1 && blockX <= MOST_LANES && blockY == 1 && blockZ == 1, INVALID_VALUE);
  REQUIRE(sharedBytes == 0 && parameters && !extra, INVALID_VALUE);
  Work launch = {.groups = gridX, .lanes = blockX, .kernel = function->mdKernel};
  if (launch.kernel < 0) {
    launch.run = runKernel;
    memcpy(launch.arguments, parameters[0], sizeof launch.arguments);
    timeout = launch.arguments[TIMEOUT];
  } else {
    launch.run = runMdKernel;
    for (int n = 0; n < MD_ARGUMENTS; n++) launch.arguments[n] = *(uint64_t *)parameters[n];
  }
  return enqueue(stream, launch);
}
