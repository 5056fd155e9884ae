// Which changes an executable graph takes, as a whole and node by node.
#include "graphs.h"

#include <algorithm>
#include <string>

int indexIn(cudaGraph_t graph, cudaGraphNode_t node) {
  const Nodes nodes = nodesOf(graph);
  return node ? int(std::find(nodes.begin(), nodes.end(), node) - nodes.begin()) : -1;
}

void update(const char *what, cudaGraph_t from, cudaGraph_t to, unsigned long long flags = 0) {
  cudaGraphExec_t instance = instanceOf(from, flags);
  cudaGraphExecUpdateResultInfo info = {};
  const cudaError_t error = cudaGraphExecUpdate(instance, to, &info);
  printf("%s: %d, result %d at %d from %d\n", what, error, info.result, indexIn(to, info.errorNode), indexIn(to, info.errorFromNode));
  cudaGraphExecDestroy(instance);
}

// The results of updating the graph, of setting the executable's node, and of setting the graph's.
std::string changes(cudaGraphNodeParams before, cudaGraphNodeParams after) {
  cudaGraph_t from = newGraph(), to = newGraph();
  cudaGraphNode_t node, other;
  if (cudaGraphAddNode(&node, from, nullptr, nullptr, 0, &before) || cudaGraphAddNode(&other, to, nullptr, nullptr, 0, &after))
    return " (no node)";
  cudaGraphExec_t whole = instanceOf(from), single = instanceOf(from);
  cudaGraphExecUpdateResultInfo info = {};
  cudaGraphExecUpdate(whole, to, &info);
  const int inInstance = cudaGraphExecNodeSetParams(single, node, &after), inGraph = cudaGraphNodeSetParams(node, &after);
  cudaGraphExecDestroy(whole), cudaGraphExecDestroy(single);
  return ' ' + std::to_string(info.result) + '/' + std::to_string(inInstance) + '/' + std::to_string(inGraph);
}

void table(const char *what, const std::vector<std::pair<const char *, cudaGraphNodeParams>> &nodes) {
  printf("%s\n", what);
  for (const auto &from : nodes) {
    std::string row;
    for (const auto &to : nodes) row += changes(from.second, to.second);
    printf("  %-18s%s\n", from.first, row.c_str());
  }
}

cudaGraphNodeParams copy(void *to, void *from, size_t width = 64, size_t height = 1, size_t pitch = 256, size_t depth = 1,
                         cudaMemcpyKind kind = cudaMemcpyDefault) {
  cudaGraphNodeParams node = {cudaGraphNodeTypeMemcpy};
  node.memcpy.copyParams = {nullptr, {}, {from, pitch, pitch, 8}, nullptr, {}, {to, pitch, pitch, 8}, {width, height, depth}, kind};
  return node;
}

cudaGraphNodeParams copyToArray(cudaArray_t to, void *from, size_t width = 64) {
  cudaGraphNodeParams node = copy(nullptr, from, width);
  node.memcpy.copyParams.dstArray = to;
  return node;
}

cudaGraphNodeParams fill(void *to, size_t width, size_t height = 1, size_t pitch = 256, unsigned size = 1, unsigned value = 0) {
  cudaGraphNodeParams node = {cudaGraphNodeTypeMemset};
  node.memset = {to, pitch, value, size, width, height};
  return node;
}

// Each letter is a node, and the digits after it are the nodes that it depends on.
cudaGraph_t shape(const char *text) {
  cudaGraph_t graph = newGraph();
  Nodes nodes;
  for (const char *c = text; *c; ++c)
    if (*c == 'k') nodes.push_back(addKernel(graph));
    else if (*c == 'e') cudaGraphAddEmptyNode(&nodes.emplace_back(), graph, nullptr, 0);
  int at = -1;
  for (const char *c = text; *c; ++c)
    if (*c >= 'a') ++at;
    else if (*c != ' ') cudaGraphAddDependencies(graph, &nodes[*c - '0'], &nodes[at], nullptr, 1);
  return graph;
}

cudaGraph_t withAttribute(cudaLaunchAttributeID id, cudaLaunchAttributeValue value) {
  cudaGraph_t graph = newGraph();
  cudaGraphKernelNodeSetAttribute(addKernel(graph), id, &value);
  return graph;
}

cudaGraph_t parentOf(cudaGraph_t child) {
  cudaGraph_t graph = newGraph();
  cudaGraphNode_t node;
  cudaGraphAddChildGraphNode(&node, graph, nullptr, 0, child);
  return graph;
}

cudaGraph_t conditional(cudaGraphConditionalNodeType type, unsigned size, int kernels) {
  cudaGraph_t graph = newGraph(), body;
  addConditional(graph, newHandle(graph), &body, type, size);
  while (kernels--) addKernel(body);
  return graph;
}

int main() {
  char *a, *b, *pinned;
  static char pageable[1 << 16];
  cudaMalloc(&a, 1 << 16), cudaMalloc(&b, 1 << 16), cudaMallocHost(&pinned, 1 << 16);
  cudaArray_t array, second;
  const cudaChannelFormatDesc bytes = cudaCreateChannelDesc<char>();
  cudaMallocArray(&array, &bytes, 256, 8), cudaMallocArray(&second, &bytes, 256, 8);

  table("ends of copies", {{"device, device", copy(a, b)}, {"device, pinned", copy(a, pinned)}, {"pinned, device", copy(pinned, a)},
                           {"device, pageable", copy(a, pageable)}, {"pageable, device", copy(pageable, a)},
                           {"pinned, pinned", copy(pinned, pinned + 4096)}, {"pageable, pinned", copy(pageable, pinned)},
                           {"array, device", copyToArray(array, a)}, {"other array", copyToArray(second, b)},
                           {"narrower", copyToArray(array, a, 32)}});
  table("kinds of copies", {{"default", copy(a, b)}, {"device to device", copy(a, b, 64, 1, 256, 1, cudaMemcpyDeviceToDevice)},
                            {"default, pinned", copy(a, pinned)}, {"host to device", copy(a, pinned, 64, 1, 256, 1, cudaMemcpyHostToDevice)}});
  table("shapes of copies", {{"row", copy(a, b)}, {"longer row", copy(a, b, 128)}, {"rows", copy(a, b, 64, 4)},
                             {"rows elsewhere", copy(b, a, 64, 4)}, {"wider", copy(a, b, 128, 4)}, {"higher", copy(a, b, 64, 8)},
                             {"other pitch", copy(a, b, 64, 4, 512)}, {"packed rows", copy(a, b, 256, 4)}, {"slices", copy(a, b, 64, 4, 256, 2)}});
  table("fills", {{"row", fill(a, 64)}, {"longer row", fill(a, 4096)}, {"words", fill(a, 64, 1, 256, 4)}, {"pinned", fill(pinned, 64)},
                  {"rows", fill(a, 64, 4)}, {"rows elsewhere", fill(b, 64, 4, 256, 1, 7)}, {"wider", fill(a, 128, 4)},
                  {"higher", fill(a, 64, 8)}, {"other pitch", fill(a, 64, 4, 512)}, {"rows of words", fill(a, 64, 4, 256, 4)},
                  {"packed rows", fill(a, 256, 4)}});

  const char *shapes[][2] = {{"k k0", "k1 k"}, {"k k0", "k k"}, {"k k", "k k0"}, {"k e", "e k"}, {"k e k01", "k e k10"},
                             {"k e k01", "e k k10"}, {"k k0 k0", "k k0 k1"}, {"k k0 k1", "k k0 k01"}, {"k k0 k1", "k k0 k0"},
                             {"k k k0 k1 k23", "k k k0 k0 k123"}, {"k k k01 k0", "k k k01 k1"}, {"k k0 e0", "k e0 k0"},
                             {"k k0", "e k0"}, {"k", ""}, {"k k0", "k1 k0"}};
  for (const auto &pair : shapes) update((std::string(pair[0]) + " -> " + pair[1]).c_str(), shape(pair[0]), shape(pair[1]));

  cudaLaunchAttributeValue on = {}, urgent = {}, pair = {}, remote = {};
  on.cooperative = 1, urgent.priority = -1, pair.clusterDim = {2, 1, 1}, remote.memSyncDomain = cudaLaunchMemSyncDomainRemote;
  update("to cooperative", shape("k"), withAttribute(cudaLaunchAttributeCooperative, on));
  update("from cooperative", withAttribute(cudaLaunchAttributeCooperative, on), shape("k"));
  update("priority", shape("k"), withAttribute(cudaLaunchAttributePriority, urgent));
  update("priority that is used", shape("k"), withAttribute(cudaLaunchAttributePriority, urgent), cudaGraphInstantiateFlagUseNodePriority);
  update("to clusters", shape("k"), withAttribute(cudaLaunchAttributeClusterDimension, pair));
  update("domain", shape("k"), withAttribute(cudaLaunchAttributeMemSyncDomain, remote));
  cudaGraph_t programmatic = shape("k k");
  const cudaGraphEdgeData edge = {cudaGraphKernelNodePortProgrammatic, 0, cudaGraphDependencyTypeProgrammatic};
  cudaGraphAddDependencies(programmatic, &nodesOf(programmatic)[0], &nodesOf(programmatic)[1], &edge, 1);
  update("kind of edge", shape("k k0"), programmatic);

  update("same child", parentOf(shape("k k0")), parentOf(shape("k1 k")));
  update("larger child", parentOf(shape("k")), parentOf(shape("k k")));
  update("child of other nodes", parentOf(shape("k")), parentOf(shape("e")));
  update("same conditional", conditional(cudaGraphCondTypeIf, 1, 1), conditional(cudaGraphCondTypeIf, 1, 1));
  update("if to while", conditional(cudaGraphCondTypeIf, 1, 1), conditional(cudaGraphCondTypeWhile, 1, 1));
  update("with else", conditional(cudaGraphCondTypeIf, 1, 1), conditional(cudaGraphCondTypeIf, 2, 1));
  update("larger body", conditional(cudaGraphCondTypeIf, 1, 1), conditional(cudaGraphCondTypeIf, 1, 2));
  const auto allocating = [](size_t size) { return CAPTURE(void *p; cudaMallocAsync(&p, size, s); cudaFreeAsync(p, s)); };
  update("other allocation", allocating(64), allocating(64));
  update("larger allocation", allocating(64), allocating(1 << 24));
  cudaGraph_t same = allocating(64);
  update("same allocation", same, same);
  update("a row by another call", CAPTURE(cudaMemcpyAsync(a, b, 64, cudaMemcpyDefault, s)), CAPTURE(cudaMemcpy2DAsync(a, 256, b, 256, 64, 1, cudaMemcpyDefault, s)));
  update("another stated direction", CAPTURE(cudaMemcpyAsync(a, pinned, 64, cudaMemcpyDefault, s)), CAPTURE(cudaMemcpyAsync(a, pinned, 64, cudaMemcpyHostToDevice, s)));
  update("captured, pinned to device", CAPTURE(cudaMemcpyAsync(a, pinned, 64, cudaMemcpyDefault, s)), CAPTURE(cudaMemcpyAsync(a, b, 64, cudaMemcpyDefault, s)));
  update("captured, pinned to pageable", CAPTURE(cudaMemcpyAsync(a, pinned, 64, cudaMemcpyHostToDevice, s)), CAPTURE(cudaMemcpyAsync(a, pageable, 64, cudaMemcpyHostToDevice, s)));
  update("captured, longer fill", CAPTURE(cudaMemsetAsync(a, 0, 3, s)), CAPTURE(cudaMemsetAsync(a, 0, 60001, s)));

  for (const char *child : {"k1 k", "k k", "k e0", "k k0 k1"}) {
    cudaGraph_t parent = parentOf(shape("k k0"));
    SHOW(child, cudaGraphExecChildGraphNodeSetParams(instanceOf(parent), nodesOf(parent)[0], shape(child)));
  }
}
