// Level 1 of the BLAS, in which a negative length is no error, and means an empty vector.
#pragma once

#include "libs/blas/handle.h"

namespace cuweft::libs::blas {

// The operands' types choose the routine, so these serve the Ex forms too.
void scale(Handle *handle, int n, Operand alpha, Operand x, int incx);
void addScaled(Handle *handle, int n, Operand alpha, Operand x, int incx, Operand y, int incy);
void copy(Handle *handle, int n, Operand x, int incx, Operand y, int incy);
void swap(Handle *handle, int n, Operand x, int incx, Operand y, int incy);
void dot(Handle *handle, int n, Operand x, int incx, Operand y, int incy, Operand result);
void conjugateDot(Handle *handle, int n, Operand x, int incx, Operand y, int incy, Operand result);
void sumOfMagnitudes(Handle *handle, int n, Operand x, int incx, Operand result);
void length(Handle *handle, int n, Operand x, int incx, Operand result);
void findLargest(Handle *handle, int n, Operand x, int incx, Operand result);
void findSmallest(Handle *handle, int n, Operand x, int incx, Operand result);
void rotate(Handle *handle, int n, Operand x, int incx, Operand y, int incy, Operand c, Operand s);
void rotateModified(Handle *handle, int n, Operand x, int incx, Operand y, int incy,
                    Operand rotation);
void findRotation(Handle *handle, Operand a, Operand b, Operand c, Operand s);
void findModifiedRotation(Handle *handle, Operand d1, Operand d2, Operand x, Operand y,
                          Operand rotation);

} // namespace cuweft::libs::blas
