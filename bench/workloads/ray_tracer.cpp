#include "bench/framework/workload.h"

namespace weft::bench {
namespace {

struct Vector {
  double x = 0;
  double y = 0;
  double z = 0;

  Vector operator+(Vector other) const { return {x + other.x, y + other.y, z + other.z}; }
  Vector operator-(Vector other) const { return *this + other * -1; }
  Vector operator*(double factor) const { return {x * factor, y * factor, z * factor}; }
  double dot(Vector other) const { return x * other.x + y * other.y + z * other.z; }
  Vector unit() const { return *this * (1 / std::sqrt(dot(*this))); }
};

/// A sphere is eight floats: centre, radius, colour, and the share of light that it mirrors.
constexpr int kSphereSize = 8;
Vector vectorAt(const float* floats) { return {floats[0], floats[1], floats[2]}; }

struct Hit {
  const float* sphere = nullptr;
  double distance = HUGE_VAL;
};

Hit trace(const Floats& scene, Vector origin, Vector direction) {
  Hit hit;
  for (size_t i = 0; i < scene.size(); i += kSphereSize) {
    const Vector toCentre = vectorAt(&scene[i]) - origin;
    const double along = toCentre.dot(direction);
    const double discriminant = along * along - toCentre.dot(toCentre) + scene[i + 3] * scene[i + 3];
    const double distance = discriminant > 0 ? along - std::sqrt(discriminant) : 0;
    if (distance > 0.01 && distance < hit.distance) {
      hit = {&scene[i], distance};
    }
  }
  return hit;
}

Vector shade(const Floats& scene, Vector origin, Vector direction, int bounces) {
  constexpr Vector kLight{0.48, 0.8, -0.36};
  if (bounces == 0) {
    return {};
  }
  const auto [sphere, distance] = trace(scene, origin, direction);
  if (sphere == nullptr) {
    return Vector{0.5, 0.7, 1} * (0.6 + 0.4 * direction.y);
  }
  const Vector point = origin + direction * distance;
  const Vector normal = (point - vectorAt(sphere)).unit();
  const double lit = trace(scene, point, kLight).sphere == nullptr ? std::max(normal.dot(kLight), 0.0) : 0;
  const Vector mirrored = shade(scene, point, direction - normal * (2 * direction.dot(normal)), bounces - 1);
  return vectorAt(sphere + 4) * ((1 - sphere[7]) * (0.1 + lit)) + mirrored * sphere[7];
}

void host(Job& job) {
  constexpr int kSpheres = 24;
  const int side = job.sized(48, 768);
  Floats scene;
  for (int i = 0; i < kSpheres; ++i) {
    const Floats r = job.random(kSphereSize, 0.0F, 1.0F);
    scene.insert(scene.end(),
                 {8 * r[0] - 4, 8 * r[1] - 4, 7 + 5 * r[2], 0.5F + 0.7F * r[3], r[4], r[5], r[6], r[7] / 2});
  }
  const auto spheres = job.input(scene);
  const auto image = job.output<float>(4 * side * side);
  // A ray that grazes a sphere may hit it or miss it.
  job.expect({image}, {.absolute = 1e-3, .outliers = 0.001, .outlierLimit = 1.1}, [&] {
    Floats expected;
    for (int pixel = 0; pixel < side * side; ++pixel) {
      const auto [row, column] = std::div(pixel, side);
      const Vector colour =
          shade(scene, {}, Vector{(column + 0.5) / side - 0.5, 0.5 - (row + 0.5) / side, 1}.unit(), 3);
      for (const double channel : {colour.x, colour.y, colour.z, 1.0}) {
        expected.push_back(channel);
      }
    }
    return expected;
  });
  job.measure([&] { job.launch("render", {side, side}, {16, 16}, {image, spheres, kSpheres, side}); });
}

const Registration kRegistration(
    {"ray-tracer", "application: spheres with shadows and reflections, on float3 with divergent branches", host});

}  // namespace
}  // namespace weft::bench
