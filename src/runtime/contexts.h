// A thread works in the driver's current context. If it has none, it gets the primary context of
// its device.
#pragma once

#include <cuda.h>

namespace cuweft::runtime {

// Starts the driver if need be, and sees that the thread has a context.
void ensureContext();

CUcontext currentContext();

// Whether the current context is one that the program made through the driver API.
bool inProgramsContext();

// Creates no context.
int currentDevice();

// Makes the device's primary context the thread's.
void useDevice(int device);

// The device that threads start on.
void setDefaultDevice(int device);

// Creates it if need be.
CUcontext primaryContext(int device);

// Destroys all that the primary context holds. Its next use finds it new.
void resetDevice(int device);

int deviceCount();

void checkDevice(int device);

} // namespace cuweft::runtime
