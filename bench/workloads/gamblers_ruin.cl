// Plays games of chance until a player is ruined or has reached the goal, and counts the bets.

kernel void play(global int* bets, int stake, int goal, int games) {
  uint state = get_global_id(0) * 747796405U + 1;
  int count = 0;
  for (int game = 0; game < games; ++game) {
    int money = stake;
    while (money > 0 && money < goal) {
      state = state * 1664525U + 1013904223U;
      uint draw = (state ^ state >> 16) * 0x7feb352dU;
      draw = (draw ^ draw >> 15) * 0x846ca68bU;
      money += (draw ^ draw >> 16) % 37 < 18 ? 1 : -1;
      ++count;
    }
  }
  bets[get_global_id(0)] = count;
}
