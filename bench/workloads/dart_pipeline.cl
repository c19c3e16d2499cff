// A Monte Carlo pipeline whose stages are joined by pipes. The first makes darts, the second passes on those that hit
// the board, and the third scores them. No result depends on the order of the packets.

typedef struct {
  int number;
  uint place;
} Dart;

uint scramble(uint bits) {
  bits = (bits ^ bits >> 16) * 0x45d9f3bu;
  bits = (bits ^ bits >> 16) * 0x45d9f3bu;
  return bits ^ bits >> 16;
}

int squaredDistance(Dart dart) {
  const int x = dart.place & 0x7fff;
  const int y = dart.place >> 17;
  return x * x + y * y;
}

kernel void throwDarts(write_only pipe Dart thrown, uint seed) {
  const Dart dart = {get_global_id(0), scramble(seed + get_global_id(0))};
  const reserve_id_t room = work_group_reserve_write_pipe(thrown, get_local_size(0));
  if (is_valid_reserve_id(room)) {
    write_pipe(thrown, room, get_local_id(0), &dart);
    work_group_commit_write_pipe(thrown, room);
  }
}

kernel void keepHits(read_only pipe Dart thrown, write_only pipe Dart hits) {
  const reserve_id_t batch = work_group_reserve_read_pipe(thrown, get_local_size(0));
  if (is_valid_reserve_id(batch)) {
    Dart dart;
    read_pipe(thrown, batch, get_local_id(0), &dart);
    work_group_commit_read_pipe(thrown, batch);
    if (squaredDistance(dart) < 1 << 30) {
      write_pipe(hits, &dart);
    }
  }
}

kernel void countHits(read_only pipe Dart hits, global int* count) { *count = get_pipe_num_packets(hits); }

kernel void score(read_only pipe Dart hits, global const int* count, global int* scores) {
  Dart dart;
  if (get_global_id(0) < *count && read_pipe(hits, &dart) == 0) {
    scores[dart.number] = 1024 - (squaredDistance(dart) >> 20);
  }
}
