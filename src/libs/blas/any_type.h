// The Ex forms of level 1, which are told their operands' types. Only entry_points.cpp includes
// this.
#pragma once

#include "libs/blas/vectors.h"

namespace cuweft::libs::blas {

inline void requireSupported(bool condition) { require(condition, CUBLAS_STATUS_NOT_SUPPORTED); }

// The type in which vectors of this type are computed.
inline cudaDataType executionTypeOf(cudaDataType type) {
  if (type == CUDA_R_16F || type == CUDA_R_16BF) return CUDA_R_32F;
  requireSupported(type == CUDA_R_32F || type == CUDA_R_64F || type == CUDA_C_32F ||
                   type == CUDA_C_64F);
  return type;
}

inline cudaDataType partOf(cudaDataType type) { return elementType(type).part; }

inline Operand any(const void *pointer, cudaDataType type) { return {pointer, type, Use::Read}; }
inline Operand any(void *pointer, cudaDataType type) { return {pointer, type, Use::Update}; }

inline void scaleAny(Handle *handle, int n, const void *alpha, cudaDataType alphaType, void *x,
                     cudaDataType type, int incx, cudaDataType execution) {
  requireSupported(execution == executionTypeOf(type) && alphaType == execution);
  scale(handle, n, any(alpha, alphaType), any(x, type), incx);
}

inline void addScaledAny(Handle *handle, int n, const void *alpha, cudaDataType alphaType,
                         const void *x, cudaDataType type, int incx, void *y, cudaDataType typeY,
                         int incy, cudaDataType execution) {
  requireSupported(execution == executionTypeOf(type) && alphaType == execution && typeY == type);
  addScaled(handle, n, any(alpha, alphaType), any(x, type), incx, any(y, type), incy);
}

template <auto kMove>
void moveAny(Handle *handle, int n, auto *x, cudaDataType type, int incx, void *y,
             cudaDataType typeY, int incy) {
  executionTypeOf(type);
  requireSupported(typeY == type);
  kMove(handle, n, any(x, type), incx, any(y, type), incy);
}

template <auto kDot>
void dotAny(Handle *handle, int n, const void *x, cudaDataType type, int incx, const void *y,
            cudaDataType typeY, int incy, void *result, cudaDataType resultType,
            cudaDataType execution) {
  requireSupported(execution == executionTypeOf(type) && typeY == type && resultType == type);
  kDot(handle, n, any(x, type), incx, any(y, type), incy, any(result, type));
}

inline void sumOfMagnitudesAny(Handle *handle, int n, const void *x, cudaDataType type, int incx,
                               void *result, cudaDataType resultType, cudaDataType execution) {
  requireSupported(execution == executionTypeOf(type) && resultType == partOf(execution));
  sumOfMagnitudes(handle, n, any(x, type), incx, any(result, resultType));
}

inline void lengthAny(Handle *handle, int n, const void *x, cudaDataType type, int incx,
                      void *result, cudaDataType resultType, cudaDataType execution) {
  requireSupported(execution == partOf(executionTypeOf(type)) && resultType == partOf(type));
  length(handle, n, any(x, type), incx, any(result, resultType));
}

template <auto kFind>
void findAny(Handle *handle, int n, const void *x, cudaDataType type, int incx, Operand result) {
  executionTypeOf(type);
  kFind(handle, n, any(x, type), incx, result);
}

inline void rotateAny(Handle *handle, int n, void *x, cudaDataType type, int incx, void *y,
                      cudaDataType typeY, int incy, const void *c, const void *s,
                      cudaDataType rotationType, cudaDataType execution) {
  requireSupported(execution == executionTypeOf(type) && typeY == type &&
                   (rotationType == type || rotationType == partOf(type)));
  rotate(handle, n, any(x, type), incx, any(y, type), incy, any(c, partOf(type)),
         any(s, rotationType));
}

inline void requireReal(std::initializer_list<cudaDataType> types, cudaDataType execution) {
  for (const cudaDataType type : types)
    requireSupported(type == *types.begin() && execution == executionTypeOf(type) &&
                     type == partOf(type));
}

inline void rotateModifiedAny(Handle *handle, int n, void *x, cudaDataType type, int incx, void *y,
                              cudaDataType typeY, int incy, const void *rotation,
                              cudaDataType rotationType, cudaDataType execution) {
  requireReal({type, typeY, rotationType}, execution);
  rotateModified(handle, n, any(x, type), incx, any(y, type), incy, any(rotation, type));
}

inline void findRotationAny(Handle *handle, void *a, void *b, cudaDataType type, void *c, void *s,
                            cudaDataType rotationType, cudaDataType execution) {
  requireReal({type, rotationType}, execution);
  findRotation(handle, any(a, type), any(b, type), any(c, type), any(s, type));
}

inline void findModifiedRotationAny(Handle *handle, void *d1, cudaDataType type, void *d2,
                                    cudaDataType typeD2, void *x, cudaDataType typeX, const void *y,
                                    cudaDataType typeY, void *rotation, cudaDataType rotationType,
                                    cudaDataType execution) {
  requireReal({type, typeD2, typeX, typeY, rotationType}, execution);
  findModifiedRotation(handle, any(d1, type), any(d2, type), any(x, type), any(y, type),
                       any(rotation, type));
}

} // namespace cuweft::libs::blas
