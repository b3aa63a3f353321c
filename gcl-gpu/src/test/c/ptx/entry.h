// What the stand-in and a module that has been translated from PTX know of each other.
#pragma once
#include <stddef.h>
#include <stdint.h>

typedef struct {
  unsigned x, y, z;
} Triple;

typedef Triple Lane;

typedef struct {
  Triple groups, lanes, group;
  const char *arguments;
  // Returns where a value of global memory lies. It does not return if the kernel may not touch it.
  void *(*global)(uint64_t address, size_t bytes);
  void (*barrier)(void);
  uint64_t (*nanos)(void);
} Launch;

typedef struct {
  unsigned offset, bytes;
} Parameter;

typedef struct {
  void (*run)(const Launch *, const Lane *);
  int hasBarriers, parameterCount;
  const Parameter *parameters;
} Entry;
