#include "bench/framework/workload.h"

namespace weft::bench {
namespace {

void host(Job& job) {
  constexpr int kStake = 5;
  constexpr int kGoal = 20;
  const int players = job.sized(128, 4096);
  const int games = job.sized(4, 32);
  const auto bets = job.output<int>(players);
  job.expect({bets}, {}, [&] {
    Ints expected(players);
    for (int player = 0; player < players; ++player) {
      uint32_t state = player * 747796405U + 1;
      for (int game = 0; game < games; ++game) {
        for (int money = kStake; money > 0 && money < kGoal; ++expected[player]) {
          state = state * 1664525U + 1013904223U;
          uint32_t draw = (state ^ state >> 16) * 0x7feb352dU;
          draw = (draw ^ draw >> 15) * 0x846ca68bU;
          money += (draw ^ draw >> 16) % 37 < 18 ? 1 : -1;
        }
      }
    }
    return expected;
  });
  job.measure([&] { job.launch("play", players, 64, {bets, kStake, kGoal, games}); });
}

const Registration kRegistration({"gamblers-ruin",
                                  "Simulation: random walks of very unequal length, several for each work-item", host,
                                  Section::Application});

}  // namespace
}  // namespace weft::bench
