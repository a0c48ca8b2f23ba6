// Sized<Tag> is Highway's vector as a type with a size, which an array or a struct can hold.
#if defined(TESSOM_SEARCH_SIZED_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TESSOM_SEARCH_SIZED_INL_H
#undef TESSOM_SEARCH_SIZED_INL_H
#else
#define TESSOM_SEARCH_SIZED_INL_H
#endif

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
#if HWY_TARGET == HWY_SVE_256

namespace hwy::HWY_NAMESPACE {

template <class Lane>
struct SizedVector;

// Highway finds a vector's lanes by its type, so it is told of each new one.
#define TESSOM_SIZED_VECTOR(Lane, Sizeless)                          \
  template <>                                                        \
  struct SizedVector<Lane> {                                         \
    typedef Sizeless type __attribute__((arm_sve_vector_bits(256))); \
  };                                                                 \
  template <>                                                        \
  struct DFromV_t<SizedVector<Lane>::type> : DFromV_t<Sizeless> {}

TESSOM_SIZED_VECTOR(float, svfloat32_t);
TESSOM_SIZED_VECTOR(double, svfloat64_t);
TESSOM_SIZED_VECTOR(int16_t, svint16_t);
TESSOM_SIZED_VECTOR(int32_t, svint32_t);

}  // namespace hwy::HWY_NAMESPACE

namespace tessom::HWY_NAMESPACE {
template <class Tag>
using Sized = typename hwy::HWY_NAMESPACE::SizedVector<typename Tag::T>::type;
}

#else

namespace tessom::HWY_NAMESPACE {
template <class Tag>
using Sized = hwy::HWY_NAMESPACE::Vec<Tag>;
}

#endif
HWY_AFTER_NAMESPACE();

#endif
