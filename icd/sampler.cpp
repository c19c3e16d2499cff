#include "platform/memory/sampler.h"

#include "icd/reply.h"

namespace weft::icd {
namespace {

void apply(Sampler::Description& description, cl_sampler_properties name, cl_sampler_properties value) {
  if (name == CL_SAMPLER_NORMALIZED_COORDS && value <= CL_TRUE) {
    description.isNormalized = value;
  } else if (name == CL_SAMPLER_ADDRESSING_MODE && value >= CL_ADDRESS_NONE && value <= CL_ADDRESS_MIRRORED_REPEAT) {
    description.addressing = value;
  } else if (name == CL_SAMPLER_FILTER_MODE && (value == CL_FILTER_NEAREST || value == CL_FILTER_LINEAR)) {
    description.filter = value;
  } else {
    fail(CL_INVALID_VALUE, "there is no such sampler property or value");
  }
}

void describeSampler(Sampler& sampler, cl_sampler_info query, const Reply& reply) {
  const Sampler::Description& description = sampler.description();
  switch (query) {
    case CL_SAMPLER_REFERENCE_COUNT:
      return reply.as<cl_uint>(referenceCount(sampler));
    case CL_SAMPLER_CONTEXT:
      return reply.object(&sampler.context());
    case CL_SAMPLER_NORMALIZED_COORDS:
      return reply.as<cl_bool>(description.isNormalized);
    case CL_SAMPLER_ADDRESSING_MODE:
      return reply.as<cl_addressing_mode>(description.addressing);
    case CL_SAMPLER_FILTER_MODE:
      return reply.as<cl_filter_mode>(description.filter);
    case CL_SAMPLER_PROPERTIES:
      return reply.list(description.properties);
    default:
      Reply::unknown();
  }
}

}  // namespace

extern "C" {

cl_sampler clCreateSampler(cl_context handle, cl_bool isNormalized, cl_addressing_mode addressing,
                           cl_filter_mode filter, cl_int* code) {
  return guarded(code, [&] {
    auto& context = unwrap<Context>(handle);
    Sampler::Description description;
    apply(description, CL_SAMPLER_NORMALIZED_COORDS, isNormalized);
    apply(description, CL_SAMPLER_ADDRESSING_MODE, addressing);
    apply(description, CL_SAMPLER_FILTER_MODE, filter);
    return give(*make<Sampler>(context, description));
  });
}

cl_sampler clCreateSamplerWithProperties(cl_context handle, const cl_sampler_properties* properties, cl_int* code) {
  return guarded(code, [&] {
    auto& context = unwrap<Context>(handle);
    Sampler::Description description;
    description.properties =
        readProperties(properties, CL_INVALID_VALUE, [&](auto name, auto value) { apply(description, name, value); });
    return give(*make<Sampler>(context, description));
  });
}

cl_int clRetainSampler(cl_sampler handle) { return retainHandle<Sampler>(handle); }

cl_int clReleaseSampler(cl_sampler handle) { return releaseHandle<Sampler>(handle); }

cl_int clGetSamplerInfo(cl_sampler handle, cl_sampler_info query, size_t capacity, void* value, size_t* size) {
  return guarded([&] { describeSampler(unwrap<Sampler>(handle), query, {capacity, value, size}); });
}

}  // extern "C"
}  // namespace weft::icd
