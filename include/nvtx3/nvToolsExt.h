/* NVTX: marks and ranges that `cuweft prof` shows on its timeline. Nothing needs to be linked, and
   without the profiler a call does nothing. */
#pragma once

#include <dlfcn.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#define NVTX_VERSION 3
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))
#define NVTX_NO_PUSH_POP_TRACKING (-2)

#ifdef __cplusplus
extern "C" {
#endif

typedef uint64_t nvtxRangeId_t;
typedef struct nvtxDomainRegistration_st *nvtxDomainHandle_t;
typedef struct nvtxStringRegistration_st *nvtxStringHandle_t;

typedef enum nvtxColorType_t { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB } nvtxColorType_t;

typedef enum nvtxMessageType_t {
  NVTX_MESSAGE_UNKNOWN,
  NVTX_MESSAGE_TYPE_ASCII,
  NVTX_MESSAGE_TYPE_UNICODE,
  NVTX_MESSAGE_TYPE_REGISTERED
} nvtxMessageType_t;

typedef enum nvtxPayloadType_t {
  NVTX_PAYLOAD_UNKNOWN,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT64,
  NVTX_PAYLOAD_TYPE_INT64,
  NVTX_PAYLOAD_TYPE_DOUBLE,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT32,
  NVTX_PAYLOAD_TYPE_INT32,
  NVTX_PAYLOAD_TYPE_FLOAT
} nvtxPayloadType_t;

typedef union nvtxMessageValue_t {
  const char *ascii;
  const wchar_t *unicode;
  nvtxStringHandle_t registered;
} nvtxMessageValue_t;

typedef struct nvtxEventAttributes_v2 {
  uint16_t version, size;
  uint32_t category;
  int32_t colorType;
  uint32_t color;
  int32_t payloadType, reserved0;
  union payload_t {
    uint64_t ullValue;
    int64_t llValue;
    double dValue;
    uint32_t uiValue;
    int32_t iValue;
    float fValue;
  } payload;
  int32_t messageType;
  nvtxMessageValue_t message;
} nvtxEventAttributes_v2, nvtxEventAttributes_t;

/* What programs tell the profiler. They embed this, so only add to its end. */
enum cuweftAnnotation {
  cuweftAnnotationMark,
  cuweftAnnotationPush,      /* Returns the depth. */
  cuweftAnnotationPop,       /* Likewise. */
  cuweftAnnotationStart,     /* Returns a range's id. */
  cuweftAnnotationEnd,       /* The subject is such an id, and otherwise a domain. */
  cuweftAnnotationRegister,  /* Returns a handle of the text, which may serve as a domain. */
  cuweftAnnotationNameStream /* The subject is a stream. */
};
typedef uint64_t cuweftAnnotator(enum cuweftAnnotation, uint64_t subject, int type,
                                 const void *text);

static inline uint64_t cuweftAnnotateNothing(enum cuweftAnnotation what, uint64_t subject, int type,
                                             const void *text) {
  (void)subject, (void)type, (void)text;
  return what == cuweftAnnotationPush || what == cuweftAnnotationPop ? NVTX_NO_PUSH_POP_TRACKING
                                                                     : 0;
}

static inline cuweftAnnotator *cuweftFindAnnotator(void) {
#ifdef NVTX_DISABLE
  return cuweftAnnotateNothing;
#else
  static cuweftAnnotator *known;
  cuweftAnnotator *found = __atomic_load_n(&known, __ATOMIC_ACQUIRE);
  if (!found) {
    const char *path = getenv("CUWEFT_TRACER");
    void *tracer = path && *path ? dlopen(path, RTLD_NOW) : NULL;
    if (tracer) found = __extension__(cuweftAnnotator *) dlsym(tracer, "cuweftAnnotate");
    if (!found) found = cuweftAnnotateNothing;
    __atomic_store_n(&known, found, __ATOMIC_RELEASE);
  }
  return found;
#endif
}

#define CUWEFT_NVTX(what, subject, type, text)                                                     \
  cuweftFindAnnotator()(cuweftAnnotation##what, (uintptr_t)(subject), type, text)
#define CUWEFT_NVTX_EVENT(what, domain, event)                                                     \
  CUWEFT_NVTX(what, domain, event ? event->messageType : 0, event ? event->message.ascii : NULL)

/* Most calls have a form for narrow text and one for wide. */
#define CUWEFT_NVTX_TEXT(result, name, what, subject, ...)                                         \
  static inline result name##A(__VA_ARGS__ const char *text) {                                     \
    return (result)CUWEFT_NVTX(what, subject, NVTX_MESSAGE_TYPE_ASCII, text);                      \
  }                                                                                                \
  static inline result name##W(__VA_ARGS__ const wchar_t *text) {                                  \
    return (result)CUWEFT_NVTX(what, subject, NVTX_MESSAGE_TYPE_UNICODE, text);                    \
  }
/* The profiler shows no names of these things. */
#define CUWEFT_NVTX_UNUSED __attribute__((unused))
#define CUWEFT_NVTX_NAME(name, ...)                                                                \
  static inline void name##A(__VA_ARGS__ CUWEFT_NVTX_UNUSED, const char *text) { (void)text; }     \
  static inline void name##W(__VA_ARGS__ CUWEFT_NVTX_UNUSED, const wchar_t *text) { (void)text; }
#define CUWEFT_NVTX_STREAM_NAME(name, Stream)                                                      \
  static inline void name##A(Stream stream, const char *text) {                                    \
    CUWEFT_NVTX(NameStream, stream, NVTX_MESSAGE_TYPE_ASCII, text);                                \
  }                                                                                                \
  static inline void name##W(Stream stream, const wchar_t *text) {                                 \
    CUWEFT_NVTX(NameStream, stream, NVTX_MESSAGE_TYPE_UNICODE, text);                              \
  }

/* clang-format off */
CUWEFT_NVTX_TEXT(int, nvtxRangePush, Push, 0, )
CUWEFT_NVTX_TEXT(nvtxRangeId_t, nvtxRangeStart, Start, 0, )
CUWEFT_NVTX_TEXT(nvtxDomainHandle_t, nvtxDomainCreate, Register, 0, )
CUWEFT_NVTX_TEXT(nvtxStringHandle_t, nvtxDomainRegisterString, Register, domain, nvtxDomainHandle_t domain, )
CUWEFT_NVTX_NAME(nvtxNameCategory, uint32_t category)
CUWEFT_NVTX_NAME(nvtxDomainNameCategory, nvtxDomainHandle_t domain CUWEFT_NVTX_UNUSED, uint32_t category)
CUWEFT_NVTX_NAME(nvtxNameOsThread, uint32_t thread)

static inline void nvtxInitialize(const void *reserved) { (void)reserved, cuweftFindAnnotator(); }
static inline void nvtxDomainDestroy(nvtxDomainHandle_t domain) { (void)domain; }

static inline void nvtxDomainMarkEx(nvtxDomainHandle_t domain, const nvtxEventAttributes_t *event) { CUWEFT_NVTX_EVENT(Mark, domain, event); }
static inline int nvtxDomainRangePushEx(nvtxDomainHandle_t domain, const nvtxEventAttributes_t *event) { return (int)CUWEFT_NVTX_EVENT(Push, domain, event); }
static inline int nvtxDomainRangePop(nvtxDomainHandle_t domain) { return (int)CUWEFT_NVTX(Pop, domain, 0, NULL); }
static inline nvtxRangeId_t nvtxDomainRangeStartEx(nvtxDomainHandle_t domain, const nvtxEventAttributes_t *event) { return CUWEFT_NVTX_EVENT(Start, domain, event); }
static inline void nvtxRangeEnd(nvtxRangeId_t id) { CUWEFT_NVTX(End, id, 0, NULL); }
static inline void nvtxDomainRangeEnd(nvtxDomainHandle_t domain, nvtxRangeId_t id) { (void)domain, nvtxRangeEnd(id); }

static inline void nvtxMarkA(const char *text) { CUWEFT_NVTX(Mark, 0, NVTX_MESSAGE_TYPE_ASCII, text); }
static inline void nvtxMarkW(const wchar_t *text) { CUWEFT_NVTX(Mark, 0, NVTX_MESSAGE_TYPE_UNICODE, text); }
static inline void nvtxMarkEx(const nvtxEventAttributes_t *event) { nvtxDomainMarkEx(NULL, event); }
static inline int nvtxRangePushEx(const nvtxEventAttributes_t *event) { return nvtxDomainRangePushEx(NULL, event); }
static inline int nvtxRangePop(void) { return nvtxDomainRangePop(NULL); }
static inline nvtxRangeId_t nvtxRangeStartEx(const nvtxEventAttributes_t *event) { return nvtxDomainRangeStartEx(NULL, event); }
/* clang-format on */

#ifdef UNICODE
#define CUWEFT_NVTX_FORM(name) name##W
#else
#define CUWEFT_NVTX_FORM(name) name##A
#endif
#define nvtxMark CUWEFT_NVTX_FORM(nvtxMark)
#define nvtxRangePush CUWEFT_NVTX_FORM(nvtxRangePush)
#define nvtxRangeStart CUWEFT_NVTX_FORM(nvtxRangeStart)
#define nvtxDomainCreate CUWEFT_NVTX_FORM(nvtxDomainCreate)
#define nvtxDomainRegisterString CUWEFT_NVTX_FORM(nvtxDomainRegisterString)
#define nvtxDomainNameCategory CUWEFT_NVTX_FORM(nvtxDomainNameCategory)
#define nvtxNameCategory CUWEFT_NVTX_FORM(nvtxNameCategory)
#define nvtxNameOsThread CUWEFT_NVTX_FORM(nvtxNameOsThread)

#ifdef __cplusplus
}
#endif
