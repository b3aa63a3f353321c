// An OpenCL layer, for tests alone. With OPENCL_LAYERS naming it, PoCL calls itself a GPU and takes
// the liberties that the standard gives a driver:
//  - a write copies its source when it is queued, as Intel's driver does;
//  - a read spoils its destination from when it is queued until it runs;
//  - kernels take subnormal floats for zero.
// With LAYER_FAILS set, every blocking read fails.
// It declares the little that it needs of OpenCL, so that building it takes no headers.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SUCCESS = 0, OUT_OF_RESOURCES = -5, INVALID_VALUE = -30 };
enum { DEVICE_TYPE = 0x1000, SINGLE_FP_CONFIG = 0x101B, MEM_CONTEXT = 0x1106, LAYER_API_VERSION = 0x4240 };
enum { TYPE_GPU = 4, FP_DENORM = 1, COPY_HOST_PTR = 32 };

// The places of functions in the dispatch table of every OpenCL loader.
enum {
  GET_DEVICE_INFO = 3, CREATE_BUFFER = 14, RELEASE_MEM_OBJECT = 18, GET_MEM_OBJECT_INFO = 20,
  BUILD_PROGRAM = 30, READ_BUFFER = 48, WRITE_BUFFER = 49, COPY_BUFFER = 50, MOST_FUNCTIONS = 256,
};

typedef int GetInfo(void *object, unsigned name, size_t bytes, void *value, size_t *written);
typedef void *CreateBuffer(void *context, uint64_t flags, size_t bytes, void *host, int *status);
typedef int Build(void *program, unsigned count, void *devices, const char *options, void *notify, void *data);
typedef int Release(void *object);
typedef int Transfer(void *queue, void *buffer, unsigned blocking, size_t offset, size_t bytes,
                     void *host, unsigned waits, void *awaited, void *event);
typedef int Copy(void *queue, void *from, void *to, size_t fromOffset, size_t toOffset, size_t bytes,
                 unsigned waits, void *awaited, void *event);

static void *ours[MOST_FUNCTIONS], **driver;

#define DRIVER(Type, place) ((Type *)driver[place])

static int getDeviceInfo(void *device, unsigned name, size_t bytes, void *value, size_t *written) {
  int status = DRIVER(GetInfo, GET_DEVICE_INFO)(device, name, bytes, value, written);
  if (status != SUCCESS || !value) return status;
  if (name == DEVICE_TYPE) *(uint64_t *)value = TYPE_GPU;
  if (name == SINGLE_FP_CONFIG) *(uint64_t *)value &= ~FP_DENORM;
  return SUCCESS;
}

static int buildProgram(void *program, unsigned count, void *devices, const char *options, void *notify,
                        void *data) {
  char flushing[1024];
  snprintf(flushing, sizeof flushing, "-cl-denorms-are-zero %s", options ? options : "");
  return DRIVER(Build, BUILD_PROGRAM)(program, count, devices, flushing, notify, data);
}

static int writeBuffer(void *queue, void *buffer, unsigned blocking, size_t offset, size_t bytes,
                       void *host, unsigned waits, void *awaited, void *event) {
  void *context;
  int status = DRIVER(GetInfo, GET_MEM_OBJECT_INFO)(buffer, MEM_CONTEXT, sizeof context, &context, 0);
  if (status != SUCCESS) return status;
  void *staged = DRIVER(CreateBuffer, CREATE_BUFFER)(context, COPY_HOST_PTR, bytes, host, &status);
  if (status != SUCCESS) return status;
  status = DRIVER(Copy, COPY_BUFFER)(queue, staged, buffer, 0, offset, bytes, waits, awaited, event);
  DRIVER(Release, RELEASE_MEM_OBJECT)(staged);
  return status;
}

static int readBuffer(void *queue, void *buffer, unsigned blocking, size_t offset, size_t bytes,
                      void *host, unsigned waits, void *awaited, void *event) {
  if (blocking && getenv("LAYER_FAILS")) return OUT_OF_RESOURCES;
  memset(host, 0xA5, bytes);
  return DRIVER(Transfer, READ_BUFFER)(queue, buffer, blocking, offset, bytes, host, waits, awaited, event);
}

int clGetLayerInfo(unsigned name, size_t bytes, unsigned *value, size_t *written) {
  if (name != LAYER_API_VERSION) return INVALID_VALUE;
  if (value) *value = 100;
  if (written) *written = sizeof *value;
  return SUCCESS;
}

// The loader passes a call straight to the driver where our table has no function.
int clInitLayer(unsigned functions, void **theirs, unsigned *ourFunctions, void ***table) {
  driver = theirs;
  ours[GET_DEVICE_INFO] = getDeviceInfo;
  ours[BUILD_PROGRAM] = buildProgram;
  ours[READ_BUFFER] = readBuffer;
  ours[WRITE_BUFFER] = writeBuffer;
  *ourFunctions = functions < MOST_FUNCTIONS ? functions : MOST_FUNCTIONS;
  *table = ours;
  return SUCCESS;
}
