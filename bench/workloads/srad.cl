// Speckle-reducing anisotropic diffusion. One launch finds each pixel's gradients and how freely it diffuses, the
// next updates the image. Neighbours come from tables that clamp at the edges.

kernel void findDiffusion(global float* diffusion, global float* north, global float* south, global float* west,
                          global float* east, global const float* image, global const int* before,
                          global const int* after, int side, float speckle) {
  const int pixel = get_global_id(0);
  if (pixel >= side * side) {
    return;
  }
  const int row = pixel / side;
  const int column = pixel % side;
  const float own = image[pixel];
  const float n = image[before[row] * side + column] - own;
  const float s = image[after[row] * side + column] - own;
  const float w = image[row * side + before[column]] - own;
  const float e = image[row * side + after[column]] - own;

  const float gradient = (n * n + s * s + w * w + e * e) / (own * own);
  const float laplacian = (n + s + w + e) / own;
  const float scale = 1.0f + 0.25f * laplacian;
  const float variation = (0.5f * gradient - laplacian * laplacian / 16.0f) / (scale * scale);
  float c = 1.0f / (1.0f + (variation - speckle) / (speckle * (1.0f + speckle)));
  if (c < 0.0f) {
    c = 0.0f;
  } else if (c > 1.0f) {
    c = 1.0f;
  }

  diffusion[pixel] = c;
  north[pixel] = n;
  south[pixel] = s;
  west[pixel] = w;
  east[pixel] = e;
}

kernel void diffuse(global float* image, global const float* diffusion, global const float* north,
                    global const float* south, global const float* west, global const float* east,
                    global const int* after, int side, float rate) {
  const int pixel = get_global_id(0);
  if (pixel >= side * side) {
    return;
  }
  const int row = pixel / side;
  const int column = pixel % side;
  const float divergence = diffusion[pixel] * (north[pixel] + west[pixel]) +
                           diffusion[after[row] * side + column] * south[pixel] +
                           diffusion[row * side + after[column]] * east[pixel];
  image[pixel] += 0.25f * rate * divergence;
}
