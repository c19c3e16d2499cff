// As little as a kernel can do and still show that it ran.

kernel void tick(global int* count) { *count += 1; }
