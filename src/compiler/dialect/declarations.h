// Questions about declarations that several parts of the dialect ask.
#pragma once

#include <clang/AST/Attr.h>
#include <clang/AST/DeclFriend.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Basic/SourceManager.h>

namespace cuweft::compiler {

// Clang adds __host__ and __device__ of its own accord, as to what is constexpr.
template <class Attribute> bool says(const clang::Decl &declaration) {
  return llvm::any_of(declaration.specific_attrs<Attribute>(),
                      [](const Attribute *attribute) { return !attribute->isImplicit(); });
}

inline bool saysAnyDeviceSpace(const clang::Decl &declaration) {
  return says<clang::CUDADeviceAttr>(declaration) || says<clang::CUDAGlobalAttr>(declaration) ||
         says<clang::CUDAConstantAttr>(declaration) || says<clang::CUDASharedAttr>(declaration);
}

inline bool isForDeviceAlone(const clang::Decl &declaration) {
  return saysAnyDeviceSpace(declaration) && !declaration.hasAttr<clang::CUDAHostAttr>();
}

inline bool isInSystemHeader(const clang::Decl &declaration) {
  return declaration.getASTContext().getSourceManager().isInSystemHeader(declaration.getLocation());
}

// What a template or a friend declaration declares, or else the declaration itself.
template <class Declaration> Declaration *withoutTemplate(Declaration *declaration) {
  if (const auto *friendship = dyn_cast<clang::FriendDecl>(declaration))
    if (friendship->getFriendDecl()) declaration = friendship->getFriendDecl();
  const auto *pattern = dyn_cast<clang::TemplateDecl>(declaration);
  return pattern && pattern->getTemplatedDecl() ? pattern->getTemplatedDecl() : declaration;
}

// It and all that is declared inside it, without the instances of templates.
inline void forEachDeclaration(clang::Decl *outer, llvm::function_ref<void(clang::Decl &)> visit) {
  outer = withoutTemplate(outer);
  visit(*outer);
  if (const auto *scope = dyn_cast<clang::DeclContext>(outer))
    for (clang::Decl *inner : scope->decls()) forEachDeclaration(inner, visit);
}

} // namespace cuweft::compiler
