// The block's kernel is named after the static function, with nothing unique to this file.
static void SPAWN(global int *p) {
  enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), ^{ *p = 1; });
}

kernel void RUN(global int *p) { SPAWN(p); }
