#include "driver/core/host_thread.h"

#include "driver/core/lock.h"

#include <pthread.h>

namespace cuweft::driver {
namespace {

thread_local HostThread *current;

void forgetThread(void *thread) {
  const Locked locked;
  delete static_cast<HostThread *>(thread);
  current = nullptr;
}

} // namespace

HostThread &thisThread() {
  if (!current) {
    // Unlike a thread_local's destructor, a key's runs after the program's own have called us,
    // and not at all before the static destructors do.
    static const pthread_key_t key = [] {
      pthread_key_t created = 0;
      pthread_key_create(&created, forgetThread);
      return created;
    }();
    current = new HostThread;
    pthread_setspecific(key, current);
  }
  return *current;
}

} // namespace cuweft::driver
