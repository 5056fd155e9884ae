// nvcc's rules for kernels, device functions and device variables that Clang does not have.
#pragma once

#include <clang/AST/Decl.h>

namespace cuweft::compiler {

// Host side. A kernel or device variable belongs to the device code of one shared library, so no
// other may take its place, unless the source asks for that visibility.
void hideDefinition(clang::Decl &declaration);

// Host side. Without -rdc=true each file has its own copy of a kernel template, which uses that
// file's variables. A pass makes the marked stubs static.
void markTemplateStub(clang::Decl &declaration);

// Such a stub cannot come from another file, and the linker would not say why.
void warnOfAbsentInstances(const clang::Decl &declaration);

// PTX has only ASCII names.
void checkDeviceName(const clang::Decl &declaration);

// NVRTC compiles nothing for the host.
void refuseHostEntity(const clang::Decl &declaration);

// Whether it is compiled under NVRTC's -default-device.
bool isDeviceByDefault(const clang::Decl &declaration);

} // namespace cuweft::compiler
