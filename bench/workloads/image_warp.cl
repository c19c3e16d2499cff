// Rotates an image about its centre and adds barrel distortion, reading through a bilinear sampler.

constant sampler_t bilinear = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

kernel void warp(global uchar4* warped, read_only image2d_t image, float cosine, float sine, float distortion) {
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  const float2 centre = 0.5f * convert_float2(get_image_dim(image));
  const float2 offset = (float2)(x, y) + 0.5f - centre;
  const float2 rotated = (float2)(cosine * offset.x - sine * offset.y, sine * offset.x + cosine * offset.y);
  const float4 colour = read_imagef(image, bilinear, centre + rotated * (1.0f + distortion * dot(offset, offset)));
  warped[y * get_image_width(image) + x] = convert_uchar4_sat_rte(255.0f * colour);
}
