// NVTX for C++: ranges that end with their scope.
#pragma once

#include "nvToolsExt.h"

// CCCL brings the same interface under this guard. Whichever comes first serves both.
#ifndef NVTX3_CPP_DEFINITIONS_V1_0
#define NVTX3_CPP_DEFINITIONS_V1_0

#include <memory>
#include <string>

namespace nvtx3 {
inline namespace v1 {

// A domain is named by a type with a static member `name`.
class domain {
public:
  struct global {};

  template <class D = global> static const domain &get() noexcept {
    static const domain instance(D::name);
    return instance;
  }
  operator nvtxDomainHandle_t() const noexcept { return handle_; }

private:
  domain() = default;
  explicit domain(const char *name) : handle_(nvtxDomainCreateA(name)) {}
  explicit domain(const wchar_t *name) : handle_(nvtxDomainCreateW(name)) {}

  nvtxDomainHandle_t handle_ = nullptr;
};

template <> inline const domain &domain::get<domain::global>() noexcept {
  static const domain instance{};
  return instance;
}

struct rgb {
  using component_type = uint8_t;
  constexpr rgb(uint8_t r, uint8_t g, uint8_t b) noexcept : red(r), green(g), blue(b) {}
  uint8_t red, green, blue;
};

struct argb : rgb {
  constexpr argb(uint8_t a, uint8_t r, uint8_t g, uint8_t b) noexcept : rgb(r, g, b), alpha(a) {}
  uint8_t alpha;
};

class color {
public:
  using value_type = uint32_t;
  constexpr explicit color(uint32_t value) noexcept : value_(value) {}
  constexpr color(argb c) noexcept
      : value_(uint32_t(c.alpha) << 24 | c.red << 16 | c.green << 8 | c.blue) {}
  constexpr color(rgb c) noexcept : color(argb(0xff, c.red, c.green, c.blue)) {}
  constexpr uint32_t get_value() const noexcept { return value_; }
  constexpr nvtxColorType_t get_type() const noexcept { return NVTX_COLOR_ARGB; }

private:
  uint32_t value_;
};

class category {
public:
  using id_type = uint32_t;
  constexpr explicit category(uint32_t id) noexcept : id_(id) {}
  constexpr uint32_t get_id() const noexcept { return id_; }

private:
  uint32_t id_;
};

template <class D = domain::global> class named_category_in : public category {
public:
  template <class Text> named_category_in(uint32_t id, const Text &) noexcept : category(id) {}
  template <class C> static const named_category_in &get() noexcept {
    static const named_category_in instance(C::id, +C::name);
    return instance;
  }
};

template <class D = domain::global> class registered_string_in {
public:
  explicit registered_string_in(const char *text) noexcept
      : handle_(nvtxDomainRegisterStringA(domain::get<D>(), text)) {}
  explicit registered_string_in(const wchar_t *text) noexcept
      : handle_(nvtxDomainRegisterStringW(domain::get<D>(), text)) {}
  template <class Char>
  explicit registered_string_in(const std::basic_string<Char> &text) noexcept
      : registered_string_in(text.c_str()) {}

  template <class M> static const registered_string_in &get() noexcept {
    static const registered_string_in instance(M::message);
    return instance;
  }
  nvtxStringHandle_t get_handle() const noexcept { return handle_; }

private:
  nvtxStringHandle_t handle_;
};

// It refers to its text, and does not copy it.
class message {
public:
  message(const char *text) noexcept : type_(NVTX_MESSAGE_TYPE_ASCII) { value_.ascii = text; }
  message(const wchar_t *text) noexcept : type_(NVTX_MESSAGE_TYPE_UNICODE) {
    value_.unicode = text;
  }
  message(const std::string &text) noexcept : message(text.c_str()) {}
  message(const std::wstring &text) noexcept : message(text.c_str()) {}
  message(nvtxStringHandle_t handle) noexcept : type_(NVTX_MESSAGE_TYPE_REGISTERED) {
    value_.registered = handle;
  }
  template <class D>
  message(const registered_string_in<D> &text) noexcept : message(text.get_handle()) {}

  nvtxMessageValue_t get_value() const noexcept { return value_; }
  nvtxMessageType_t get_type() const noexcept { return type_; }

private:
  nvtxMessageType_t type_;
  nvtxMessageValue_t value_;
};

class payload {
public:
  using value_type = nvtxEventAttributes_t::payload_t;
#define CUWEFT_NVTX_PAYLOAD(Type, kind, member)                                                    \
  explicit payload(Type value) noexcept : type_(NVTX_PAYLOAD_TYPE_##kind) { value_.member = value; }
  CUWEFT_NVTX_PAYLOAD(uint64_t, UNSIGNED_INT64, ullValue)
  CUWEFT_NVTX_PAYLOAD(int64_t, INT64, llValue)
  CUWEFT_NVTX_PAYLOAD(double, DOUBLE, dValue)
  CUWEFT_NVTX_PAYLOAD(uint32_t, UNSIGNED_INT32, uiValue)
  CUWEFT_NVTX_PAYLOAD(int32_t, INT32, iValue)
  CUWEFT_NVTX_PAYLOAD(float, FLOAT, fValue)
#undef CUWEFT_NVTX_PAYLOAD

  value_type get_value() const noexcept { return value_; }
  nvtxPayloadType_t get_type() const noexcept { return type_; }

private:
  nvtxPayloadType_t type_;
  value_type value_{};
};

// Made from any of the above, in any order. The first of a kind counts.
class event_attributes {
public:
  using value_type = nvtxEventAttributes_t;

  event_attributes() noexcept : value_{} {
    value_.version = NVTX_VERSION;
    value_.size = NVTX_EVENT_ATTRIB_STRUCT_SIZE;
  }
  template <class First, class... Rest>
  explicit event_attributes(const First &first, const Rest &...rest) noexcept
      : event_attributes(rest...) {
    set(first);
  }
  const value_type *get() const noexcept { return &value_; }

private:
  void set(const category &part) { value_.category = part.get_id(); }
  void set(const color &part) {
    value_.colorType = part.get_type(), value_.color = part.get_value();
  }
  void set(const payload &part) {
    value_.payloadType = part.get_type(), value_.payload = part.get_value();
  }
  void set(const message &part) {
    value_.messageType = part.get_type(), value_.message = part.get_value();
  }

  value_type value_;
};

template <class D = domain::global> class scoped_range_in {
public:
  template <class... Parts> explicit scoped_range_in(const Parts &...parts) noexcept {
    nvtxDomainRangePushEx(domain::get<D>(), event_attributes(parts...).get());
  }
  scoped_range_in(const scoped_range_in &) = delete;
  scoped_range_in &operator=(const scoped_range_in &) = delete;
  ~scoped_range_in() noexcept { nvtxDomainRangePop(domain::get<D>()); }
};

class range_handle {
public:
  using value_type = nvtxRangeId_t;
  constexpr range_handle(std::nullptr_t = nullptr) noexcept {}
  constexpr explicit range_handle(nvtxRangeId_t id) noexcept : id_(id) {}
  constexpr nvtxRangeId_t get_value() const noexcept { return id_; }
  constexpr explicit operator bool() const noexcept { return id_ != 0; }
  friend constexpr bool operator==(range_handle a, range_handle b) { return a.id_ == b.id_; }
  friend constexpr bool operator!=(range_handle a, range_handle b) { return a.id_ != b.id_; }

private:
  nvtxRangeId_t id_ = 0;
};

template <class D = domain::global, class... Parts>
range_handle start_range_in(const Parts &...parts) noexcept {
  return range_handle(nvtxDomainRangeStartEx(domain::get<D>(), event_attributes(parts...).get()));
}
template <class D = domain::global> void end_range_in(range_handle range) noexcept {
  nvtxDomainRangeEnd(domain::get<D>(), range.get_value());
}
template <class D = domain::global, class... Parts> void mark_in(const Parts &...parts) noexcept {
  nvtxDomainMarkEx(domain::get<D>(), event_attributes(parts...).get());
}

// A range that can be moved, also to another thread.
template <class D = domain::global> class unique_range_in {
public:
  template <class... Parts>
  explicit unique_range_in(const Parts &...parts) noexcept : range_(start_range_in<D>(parts...)) {}

private:
  struct End {
    using pointer = range_handle;
    void operator()(range_handle range) const noexcept { end_range_in<D>(range); }
  };
  std::unique_ptr<range_handle, End> range_;
};

using named_category = named_category_in<>;
using registered_string = registered_string_in<>;
using scoped_range = scoped_range_in<>;
using unique_range = unique_range_in<>;
template <class... Parts> range_handle start_range(const Parts &...parts) noexcept {
  return start_range_in(parts...);
}
inline void end_range(range_handle range) noexcept { end_range_in(range); }
template <class... Parts> void mark(const Parts &...parts) noexcept { mark_in(parts...); }

} // namespace v1
} // namespace nvtx3

#define NVTX3_FUNC_RANGE_IN(D) const ::nvtx3::scoped_range_in<D> nvtx3_range__(+__func__)
#define NVTX3_FUNC_RANGE_IF_IN(D, condition)                                                       \
  const std::unique_ptr<::nvtx3::scoped_range_in<D>> nvtx3_range__(                                \
      (condition) ? new ::nvtx3::scoped_range_in<D>(+__func__) : nullptr)
#define NVTX3_FUNC_RANGE() NVTX3_FUNC_RANGE_IN(::nvtx3::domain::global)
#define NVTX3_FUNC_RANGE_IF(condition) NVTX3_FUNC_RANGE_IF_IN(::nvtx3::domain::global, condition)

#endif
