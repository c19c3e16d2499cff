// The scores of a global sequence alignment. A launch fills one anti-diagonal of tiles, and a group sweeps its tile
// one anti-diagonal of cells at a time. `scores` has an extra first row and column.

#define TILE 16

void fillCell(local int (*tile)[TILE + 1], local const int (*matches)[TILE], int row, int column, int penalty) {
  const int gap = max(tile[row + 1][column], tile[row][column + 1]) - penalty;
  tile[row + 1][column + 1] = max(tile[row][column] + matches[row][column], gap);
}

kernel void alignTiles(global int* scores, global const int* similarity, int length, int penalty, int diagonal,
                       int firstTile) {
  local int tile[TILE + 1][TILE + 1];
  local int matches[TILE][TILE];
  const int lid = get_local_id(0);
  const int tileX = firstTile + get_group_id(0);
  const int left = tileX * TILE;
  const int top = (diagonal - tileX) * TILE;
  const int pitch = length + 1;
  global int* corner = scores + top * pitch + left;

  if (lid == 0) {
    tile[0][0] = corner[0];
  }
  tile[0][lid + 1] = corner[lid + 1];
  tile[lid + 1][0] = corner[(lid + 1) * pitch];
  for (int row = 0; row < TILE; ++row) {
    matches[row][lid] = similarity[(top + row) * length + left + lid];
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  for (int step = 0; step < TILE; ++step) {
    if (lid <= step) {
      fillCell(tile, matches, step - lid, lid, penalty);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  for (int step = TILE - 2; step >= 0; --step) {
    if (lid <= step) {
      fillCell(tile, matches, TILE - 1 - lid, TILE - 1 - step + lid, penalty);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }

  for (int row = 1; row <= TILE; ++row) {
    corner[row * pitch + lid + 1] = tile[row][lid + 1];
  }
}
