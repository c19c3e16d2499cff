// The acceleration of each body by all the others. A body is its position and, in `w`, its mass.

kernel void accelerate(global float4* accelerations, global const float4* bodies, local float4* tile, float softening,
                       int count) {
  const int lid = get_local_id(0);
  const int tileSize = get_local_size(0);
  const float3 position = bodies[get_global_id(0)].xyz;

  float3 acceleration = 0.0f;
  for (int start = 0; start < count; start += tileSize) {
    tile[lid] = bodies[start + lid];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int j = 0; j < tileSize; ++j) {
      const float4 other = tile[j];
      const float3 d = other.xyz - position;
      const float inverse = rsqrt(d.x * d.x + d.y * d.y + d.z * d.z + softening);
      acceleration += d * (other.w * inverse * inverse * inverse);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  accelerations[get_global_id(0)] = (float4)(acceleration, 0.0f);
}
