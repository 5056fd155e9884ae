// Resources of the program whose lives graphs prolong.
#include "driver/api/api.h"
#include "driver/graphs/graph.h"
#include "driver/streams/host_call.h"

#include <climits>

namespace cuweft::driver {
namespace {

// It lives while the program, a graph, an executable graph or a launch of one has a share.
class UserObject final : public Handled<UserObject, CUuserObject, CUDA_ERROR_INVALID_VALUE> {
public:
  explicit UserObject(const CUDA_HOST_NODE_PARAMS &destructor)
      : destruction_(std::make_shared<HostCall>(nullptr, destructor)) {}

  ~UserObject() override { addTask(queue_, {}, destruction_); }

  void retain(unsigned count) {
    programReferences_ += checked(count);
    keepForProgram();
  }

  void release(unsigned count) {
    require(checked(count) <= programReferences_);
    programReferences_ -= count;
    if (programReferences_ == 0) dropProgramShare();
  }

  static unsigned checked(unsigned count) {
    require(count > 0 && count <= INT_MAX);
    return count;
  }

private:
  const QueuePtr queue_ = std::make_shared<Queue>(Queue{std::make_shared<StickyError>()});
  const OperationPtr destruction_;
  uint64_t programReferences_ = 0;
};

} // namespace

void api::cuUserObjectCreate(CUuserObject *object, void *userData, CUhostFn destroy,
                             unsigned references, unsigned flags) {
  require(object && flags == CU_USER_OBJECT_NO_DESTRUCTOR_SYNC);
  UserObject::checked(references);
  const auto created = std::make_shared<UserObject>(CUDA_HOST_NODE_PARAMS{destroy, userData});
  created->retain(references);
  *object = created->handle();
}

void api::cuUserObjectRetain(CUuserObject object, unsigned count) {
  UserObject::from(object).retain(count);
}

void api::cuUserObjectRelease(CUuserObject object, unsigned count) {
  UserObject::from(object).release(count);
}

void api::cuGraphRetainUserObject(CUgraph graph, CUuserObject object, unsigned count,
                                  unsigned flags) {
  Graph &holder = Graph::from(graph);
  const std::shared_ptr<UserObject> held = UserObject::from(object).share();
  requireFlags(flags, CU_GRAPH_USER_OBJECT_MOVE);
  UserObject::checked(count);
  if (flags) held->release(count);
  holder.userObjects[held] += count;
}

void api::cuGraphReleaseUserObject(CUgraph graph, CUuserObject object, unsigned count) {
  auto &held = Graph::from(graph).userObjects;
  const auto entry = held.find(UserObject::from(object).share());
  require(entry != held.end() && UserObject::checked(count) <= entry->second);
  entry->second -= count;
  if (entry->second == 0) held.erase(entry);
}

} // namespace cuweft::driver
