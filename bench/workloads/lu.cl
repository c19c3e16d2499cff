// LU decomposition in place, by tiles and without pivoting. For each tile on the diagonal: factor it, solve the tiles
// to its right and below it, and update the rest.

#define TILE 16

kernel void factorDiagonal(global float* matrix, int n, int offset) {
  local float tile[TILE][TILE];
  const int lid = get_local_id(0);
  global float* corner = matrix + offset * n + offset;

  for (int row = 0; row < TILE; ++row) {
    tile[row][lid] = corner[row * n + lid];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = 0; i < TILE - 1; ++i) {
    if (lid > i) {
      for (int j = 0; j < i; ++j) {
        tile[lid][i] -= tile[lid][j] * tile[j][i];
      }
      tile[lid][i] /= tile[i][i];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lid > i) {
      for (int j = 0; j <= i; ++j) {
        tile[i + 1][lid] -= tile[i + 1][j] * tile[j][lid];
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  for (int row = 1; row < TILE; ++row) {
    corner[row * n + lid] = tile[row][lid];
  }
}

// The first half of a group solves a tile to the right of the diagonal, the second half one below it.
kernel void solvePerimeter(global float* matrix, int n, int offset) {
  local float diagonal[TILE][TILE];
  local float tiles[2][TILE][TILE];
  const int side = get_local_id(0) / TILE;
  const int lane = get_local_id(0) % TILE;
  const int distance = (get_group_id(0) + 1) * TILE;
  global float* corner = matrix + offset * n + offset;
  global float* own = corner + (side == 0 ? distance : distance * n);

  for (int row = side * TILE / 2; row < (side + 1) * TILE / 2; ++row) {
    diagonal[row][lane] = corner[row * n + lane];
  }
  for (int row = 0; row < TILE; ++row) {
    tiles[side][row][lane] = own[row * n + lane];
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  if (side == 0) {
    for (int i = 1; i < TILE; ++i) {
      for (int j = 0; j < i; ++j) {
        tiles[0][i][lane] -= diagonal[i][j] * tiles[0][j][lane];
      }
    }
  } else {
    for (int i = 0; i < TILE; ++i) {
      for (int j = 0; j < i; ++j) {
        tiles[1][lane][i] -= tiles[1][lane][j] * diagonal[j][i];
      }
      tiles[1][lane][i] /= diagonal[i][i];
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  for (int row = 0; row < TILE; ++row) {
    own[row * n + lane] = tiles[side][row][lane];
  }
}

kernel void updateInterior(global float* matrix, int n, int offset) {
  local float above[TILE][TILE];
  local float beside[TILE][TILE];
  const int lx = get_local_id(0);
  const int ly = get_local_id(1);
  const int column = offset + TILE + get_global_id(0);
  const int row = offset + TILE + get_global_id(1);

  above[ly][lx] = matrix[(offset + ly) * n + column];
  beside[ly][lx] = matrix[row * n + offset + lx];
  barrier(CLK_LOCAL_MEM_FENCE);

  float sum = 0.0f;
  for (int i = 0; i < TILE; ++i) {
    sum += beside[ly][i] * above[i][lx];
  }
  matrix[row * n + column] -= sum;
}
