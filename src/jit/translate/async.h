// What the asynchronous instructions have in common. They only describe an operation to the
// services in cpu/services/async, which perform it when something waits for it.
#pragma once

#include "abi/async.h"
#include "jit/translate/translator.h"

namespace cuweft::jit {

bool isAsync(const ptx::Instruction &instruction);

// What an operation does to memory. Space::Generic stands for nothing.
struct AsyncAccesses {
  Space from = Space::Generic, to = Space::Generic;
  unsigned bytes = abi::kBulkUnit;
  bool reduces = false, signals = false;
};

// Makes the sites that a tool wants. Returns an abi::AsyncSites.
Expr asyncSites(const Translator &t, const AsyncAccesses &accesses);

// The shared address in that operand, which may hold a generic one.
Expr sharedAddress(Translator &t, size_t operand);
Expr sharedAddress(const Translator &t, const Address &address);

// Sets the rest of `copy` by the mnemonic. The arguments are those from abi::kBulkTo on.
void issueBulkCopy(Translator &t, abi::BulkCopy copy, const Exprs &arguments);

void commitGroup(Translator &t, abi::AsyncQueue queue);
// Waits until no more of the thread's latest groups are pending than the first operand allows.
void awaitGroups(Translator &t, abi::AsyncQueue queue);

} // namespace cuweft::jit
