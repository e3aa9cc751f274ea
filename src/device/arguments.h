/* A kernel's arguments, and the limits of a launch. */
#pragma once

#include <stddef.h>

/* The most groups that every device takes along each axis of a launch. */
enum { MAX_GROUPS = 0xffff };

/* An array is passed as the bytes of a pointer, which in OpenCL is a buffer. */
struct argument {
    size_t size;
    const void *value;
};

#define ARGUMENT(x) ((struct argument){sizeof(__typeof__(x)), &(x)})

/* The local memory of a kernel that has an LB_ROOM_PARAMETER. OpenCL refuses a size of 0. */
#define ROOM(size) ((struct argument){(size) ? (size) : 16, NULL})

enum { MAX_ARGUMENTS = 10, GRID_AXES = 3, UNFILLED = -1 };
