// Shiny spheres under one distant light, with shadows and reflections, one pixel per work-item.

#define BOUNCES 3
#define NEAREST 0.01f

typedef struct {
  float4 shape;     // The centre, and the radius in `w`.
  float4 material;  // The colour, and in `w` the share of light that it mirrors.
} Sphere;

// The first sphere along a ray, or -1.
int trace(constant Sphere* spheres, int count, float3 origin, float3 direction, float* distance) {
  int hit = -1;
  *distance = FLT_MAX;
  for (int i = 0; i < count; ++i) {
    const float3 toCentre = spheres[i].shape.xyz - origin;
    const float along = dot(toCentre, direction);
    const float discriminant = along * along - dot(toCentre, toCentre) + spheres[i].shape.w * spheres[i].shape.w;
    if (discriminant > 0.0f) {
      const float t = along - sqrt(discriminant);
      if (t > NEAREST && t < *distance) {
        *distance = t;
        hit = i;
      }
    }
  }
  return hit;
}

kernel void render(global float4* image, constant Sphere* spheres, int count, int side) {
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  const float3 light = (float3)(0.48f, 0.8f, -0.36f);
  const float3 sky = (float3)(0.5f, 0.7f, 1.0f);

  float3 origin = 0.0f;
  float3 direction = normalize((float3)((x + 0.5f) / side - 0.5f, 0.5f - (y + 0.5f) / side, 1.0f));
  float3 colour = 0.0f;
  float weight = 1.0f;
  for (int bounce = 0; bounce < BOUNCES; ++bounce) {
    float distance;
    const int hit = trace(spheres, count, origin, direction, &distance);
    if (hit < 0) {
      colour += weight * (0.6f + 0.4f * direction.y) * sky;
      break;
    }
    origin += distance * direction;
    const float3 normal = normalize(origin - spheres[hit].shape.xyz);
    float brightness = 0.1f;
    const float facing = dot(normal, light);
    if (facing > 0.0f && trace(spheres, count, origin, light, &distance) < 0) {
      brightness += facing;
    }
    const float4 material = spheres[hit].material;
    colour += weight * (1.0f - material.w) * brightness * material.xyz;
    weight *= material.w;
    direction -= 2.0f * dot(direction, normal) * normal;
  }
  image[y * side + x] = (float4)(colour, 1.0f);
}
