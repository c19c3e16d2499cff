// Looks each key up in a table with open addressing, whose entries are a key and a value. No key is 0.

kernel void probe(global uint* found, global const uint* keys, global const uint2* table, uint mask, int count) {
  for (int i = get_global_id(0); i < count; i += get_global_size(0)) {
    const uint key = keys[i];
    uint slot = (key * 2654435761U >> 12) & mask;
    uint2 entry = table[slot];
    while (entry.x != 0 && entry.x != key) {
      slot = (slot + 1) & mask;
      entry = table[slot];
    }
    found[i] = entry.y;
  }
}
