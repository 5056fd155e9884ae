// Records a program's NVTX marks and ranges.
#include <nvtx3/nvToolsExt.h>

#include "platform/threads.h"
#include "prof/data/journal.h"
#include "prof/trace/device_timer.h"

#include <unistd.h>

#include <map>
#include <mutex>
#include <set>

namespace cuweft::prof {
namespace {

std::string toUtf8(std::wstring_view wide) {
  std::string text;
  for (const auto character : wide) {
    const uint32_t code = uint32_t(character) <= 0x10ffff ? character : '?';
    const unsigned following = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    text += char((following ? 0xff80 >> following : 0) | code >> 6 * following);
    for (unsigned i = following; i--;) text += char(0x80 | (code >> 6 * i & 0x3f));
  }
  return text;
}

// A handle of a domain or of a registered text is the address of its characters.
std::string textOf(int type, const void *text) {
  if (!text || type == NVTX_MESSAGE_UNKNOWN) return "";
  if (type == NVTX_MESSAGE_TYPE_UNICODE) return toUtf8(static_cast<const wchar_t *>(text));
  return static_cast<const char *>(text);
}

class Annotations {
public:
  uint64_t perform(cuweftAnnotation what, uint64_t subject, const std::string &text) {
    const std::lock_guard lock(mutex_);
    switch (what) {
    case cuweftAnnotationMark: end(begin(Span::Kind::Mark, subject, text)); break;
    case cuweftAnnotationPush: {
      std::vector<Span> &stack = stacks_[{systemThreadId(), subject}];
      stack.push_back(begin(Span::Kind::Range, subject, text));
      return stack.size() - 1;
    }
    case cuweftAnnotationPop: {
      std::vector<Span> &stack = stacks_[{systemThreadId(), subject}];
      if (stack.empty()) return -1;
      end(stack.back());
      stack.pop_back();
      return stack.size();
    }
    case cuweftAnnotationStart:
      started_[++lastId_] = begin(Span::Kind::Range, subject, text);
      return lastId_;
    case cuweftAnnotationEnd:
      if (const auto range = started_.extract(subject)) end(range.mapped());
      break;
    case cuweftAnnotationRegister: return uint64_t(registered_.insert(text).first->c_str());
    case cuweftAnnotationNameStream: nameStream(CUstream(subject), text); break;
    }
    return 0;
  }

private:
  static Span begin(Span::Kind kind, uint64_t domain, const std::string &text) {
    const std::string prefix =
        domain ? reinterpret_cast<const char *>(domain) + std::string(":") : "";
    return {kind, prefix + text, nanosecondsNow(), 0, systemThreadId()};
  }

  static void end(Span span) {
    span.end = span.kind == Span::Kind::Mark ? span.start : nanosecondsNow();
    if (isRecording()) record(std::move(span));
  }

  std::mutex mutex_;
  std::map<std::pair<uint64_t, uint64_t>, std::vector<Span>> stacks_; // By thread and domain.
  std::map<uint64_t, Span> started_;
  uint64_t lastId_ = 0;
  std::set<std::string> registered_;
};

} // namespace
} // namespace cuweft::prof

extern "C" [[gnu::visibility("default")]] uint64_t
cuweftAnnotate(cuweftAnnotation what, uint64_t subject, int type, const void *text) {
  static auto &annotations = *new cuweft::prof::Annotations;
  return annotations.perform(what, subject, cuweft::prof::textOf(type, text));
}
