// Lennard-Jones forces, one atom per work-item. The k-th neighbours of all atoms lie side by side.

kernel void lennardJones(global float4* forces, global const float4* positions, global const int* neighbours,
                         int neighbourCount, float cutoffSquared, float repulsion, float attraction, int count) {
  const int atom = get_global_id(0);
  const float4 own = positions[atom];
  float4 force = 0.0f;
  for (int k = 0; k < neighbourCount; ++k) {
    const float4 other = positions[neighbours[k * count + atom]];
    const float dx = own.x - other.x;
    const float dy = own.y - other.y;
    const float dz = own.z - other.z;
    const float squared = dx * dx + dy * dy + dz * dz;
    if (squared < cutoffSquared) {
      const float inverse2 = 1.0f / squared;
      const float inverse6 = inverse2 * inverse2 * inverse2;
      const float strength = inverse2 * inverse6 * (repulsion * inverse6 - attraction);
      force.x += dx * strength;
      force.y += dy * strength;
      force.z += dz * strength;
    }
  }
  forces[atom] = force;
}
