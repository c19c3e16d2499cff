#include "bench/harness/worker.h"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <csignal>
#include <nlohmann/json.hpp>

namespace weft::bench {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Schedule, warmUpSeconds, turnSeconds, turns, enoughSeconds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Task, workload, size, parameter, cores, byHand, kernelFolder, spirvCompiler,
                                   schedule)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Work, flops, bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Cell, outcome, message, seconds, cpuSeconds, contextSwitches, firstBuildSeconds,
                                   peakBytes, threads, work)

namespace {

constexpr int kSocket = 3;
constexpr int kReferences = 4;
/// For loading the driver, making the data and computing the reference.
constexpr double kSetUpSeconds = 120;

/// CBOR, because a build log or a path need not be valid UTF-8.
void sendMessage(int socket, const nlohmann::json& message) {
  const std::vector<uint8_t> body = nlohmann::json::to_cbor(message);
  const size_t size = body.size();
  send(socket, &size, sizeof size, MSG_NOSIGNAL);
  send(socket, body.data(), size, MSG_NOSIGNAL);
}

bool receiveAll(int socket, void* into, size_t size) {
  return TEMP_FAILURE_RETRY(recv(socket, into, size, MSG_WAITALL)) == static_cast<ssize_t>(size);
}

/// Nothing if the other side has gone.
std::optional<nlohmann::json> receiveMessage(int socket) {
  size_t size = 0;
  if (!receiveAll(socket, &size, sizeof size)) {
    return std::nullopt;
  }
  std::vector<uint8_t> body(size);
  return receiveAll(socket, body.data(), size) ? std::optional(nlohmann::json::from_cbor(body)) : std::nullopt;
}

}  // namespace

int serveTask() {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const std::optional<nlohmann::json> task = receiveMessage(kSocket);
  if (!task) {
    return EXIT_FAILURE;
  }
  const Cell cell = runTask(*task, ReferenceStore(kReferences), [](Step step) {
    sendMessage(kSocket, {{"next", step}});
    if (!receiveMessage(kSocket)) {
      std::_Exit(EXIT_FAILURE);
    }
  });
  sendMessage(kSocket, {{"cell", cell}});
  return EXIT_SUCCESS;
}

Worker::Worker(const Task& task, const Environment& environment, const Descriptor& references, double limitSeconds)
    : schedule_(task.schedule), limitSeconds_(limitSeconds) {
  std::array<int, 2> ends{-1, -1};
  socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
  socket_.emplace(ends[0], "socketpair");
  const Descriptor workersEnd(ends[1], "socketpair");
  process_.emplace(std::vector<std::string>{"/proc/self/exe", kWorkerCommand}, environment,
                   std::map<int, int>{{kSocket, workersEnd.get()}, {kReferences, references.get()}});
  sendMessage(socket_->get(), task);
}

void Worker::advance() {
  do {
    if (!next_) {
      awaitMessage(kSetUpSeconds);
      continue;
    }
    sendMessage(socket_->get(), "go");
    // The first run decides whether a cell is too slow. Later steps get slack, and only catch a hang.
    awaitMessage(next_ == Step::FirstRun ? limitSeconds_
                                         : 3 * (limitSeconds_ + schedule_.warmUpSeconds + schedule_.turnSeconds));
  } while (!finished() && next_ != Step::Turn);
}

void Worker::awaitMessage(double seconds) {
  pollfd request{.fd = socket_->get(), .events = POLLIN};
  if (TEMP_FAILURE_RETRY(poll(&request, 1, static_cast<int>(seconds * 1000))) == 0) {
    finish(timedOut(seconds));
  } else if (const std::optional<nlohmann::json> message = receiveMessage(socket_->get()); !message) {
    finish({.outcome = Outcome::Failed, .message = "the process " + process_->wait().description});
  } else if (message->contains("next")) {
    next_ = message->at("next").get<Step>();
  } else {
    // A moment to exit by itself, in which a driver can finish writing its cache or its trace.
    process_->waitFor(1);
    finish(message->at("cell"));
  }
}

void Worker::finish(Cell cell) {
  cell_ = std::move(cell);
  process_.reset();
}

}  // namespace weft::bench
