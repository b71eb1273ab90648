/* For the parts of a kernel, whose callers pass constants that make loops unroll and keep values in
 * registers. With a sanitizer's checks in every copy, that would take minutes to compile. */
#ifndef HMMEDA_SUPPORT_INLINING_H
#define HMMEDA_SUPPORT_INLINING_H

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define SANITIZED
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define SANITIZED
#endif
#endif

#ifdef SANITIZED
#define INLINE static __attribute__((noinline, unused))
#else
#define INLINE static inline __attribute__((always_inline))
#endif

#endif
