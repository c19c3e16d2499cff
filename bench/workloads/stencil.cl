// One Jacobi step of a seven-point stencil. A work-item marches up one column of the grid and keeps the values below
// and above in registers. The faces of the grid stay as they are.

kernel void stencil(global float* next, global const float* grid, float centreWeight, float neighbourWeight, int nx,
                    int ny, int nz) {
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  if (x < 1 || x >= nx - 1 || y < 1 || y >= ny - 1) {
    return;
  }
  const int plane = nx * ny;
  int cell = plane + y * nx + x;
  float below = grid[cell - plane];
  float own = grid[cell];
  for (int z = 1; z < nz - 1; ++z) {
    const float above = grid[cell + plane];
    const float around = below + above + grid[cell - nx] + grid[cell + nx] + grid[cell - 1] + grid[cell + 1];
    next[cell] = neighbourWeight * around + centreWeight * own;
    below = own;
    own = above;
    cell += plane;
  }
}
