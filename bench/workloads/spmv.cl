// A sparse matrix times a vector, one row per work-item. The matrix is in jagged diagonals: rows are sorted by
// length, and the k-th entries of all rows that have one lie side by side.

kernel void spmv(global float* product, global const float* entries, global const int* columns,
                 constant int* diagonalStarts, global const int* rowLengths, global const int* originalRows,
                 global const float* vector, int rows) {
  const int row = get_global_id(0);
  if (row >= rows) {
    return;
  }
  const int length = rowLengths[row];
  float sum = 0.0f;
  for (int k = 0; k < length; ++k) {
    const int entry = diagonalStarts[k] + row;
    sum += entries[entry] * vector[columns[entry]];
  }
  product[originalRows[row]] = sum;
}
