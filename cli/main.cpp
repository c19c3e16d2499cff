// The command line of `weft`. Nothing else includes CLI11, which is slow to compile.

#include <CLI/CLI.hpp>
#include <span>

#include "bench/harness/worker.h"
#include "cli/commands.h"
#include "cli/shell.h"

namespace weft::cli {
namespace {

/// Status 1 is a wrong result or a failed program. This one is for when `weft` itself cannot go on.
constexpr int kErrorStatus = 2;
constexpr double kLongestSeconds = 100'000;

CLI::Validator oneOf(std::vector<std::string> words) { return CLI::IsMember(std::move(words), CLI::ignore_case); }

template <typename T>
CLI::Option* addSeconds(CLI::App& command, const std::string& name, T& seconds, const std::string& help) {
  return command.add_option(name, seconds, help)
      ->type_name("SECONDS")
      ->check(CLI::Range(0.001, kLongestSeconds).description(""));
}

void addExecutors(CLI::App& command, std::vector<std::string>& executors, std::vector<std::string> choices) {
  command.add_option("--executors", executors, "Weft's columns, separated by commas (default: all four)")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->transform(oneOf(std::move(choices)));
}

void addOutput(CLI::App& command, OutputOptions& options) {
  command.add_flag("--details", options.details, "Print each cell's build time, memory and context switches")
      ->group("Output");
  for (size_t index = 0; index < kFormats.size(); ++index) {
    command.add_option(kFormats[index].option, options.files[index], kFormats[index].help)
        ->type_name("FILE")
        ->group("Output");
  }
}

void addProgram(CLI::App& command, Program& program) {
  command.add_flag("--as-gpu", program.asGpu, "Answer as a GPU, for programs that ask for nothing else");
  command.footer("The program and its arguments follow the options, after --.");
  command.callback([&] {
    if (program.command.empty()) {
      throw CLI::RequiredError("A program after --");
    }
  });
}

CLI::App& addBench(CLI::App& app, BenchOptions& options) {
  CLI::App& command = *app.add_subcommand("bench", "Check and time GPU-style workloads on each executor and platform");
  std::vector<std::string> executorsOrNone = bench::kExecutors;
  executorsOrNone.emplace_back("none");
  command.add_flag("--list", options.list, "Print the names of the workloads");
  command.add_option("--filter", options.filter, "Run only the workloads whose name matches")->type_name("REGEX");
  addExecutors(command, options.executors, executorsOrNone);
  command.add_option("--platforms", options.platforms, "Other drivers: all (default), none, names or vendors folders")
      ->delimiter(',');
  command.add_option("--size", options.size, "small checks quickly, full (default) measures")
      ->transform(oneOf({"small", "full"}));
  command.add_flag("--sweep", options.sweep, "Add time against group size, barriers, work and workers");
  command.add_flag("--overheads", options.overheads, "Add cached builds, platform listing, launches and a pipeline");
  command.add_flag("--limits", options.limits, "Add the roofline and the hand-written yardsticks");
  addSeconds(command, "--time-limit", options.timeLimit,
             "Stop a cell whose first run takes longer (default: 10, or 60 if small)");
  addSeconds(command, "--seconds", options.seconds, "Time each cell for this long");
  command.add_option("--kernels", options.kernels, "Kernel files here replace the built-in ones of the same name")
      ->check(CLI::ExistingDirectory);
  CLI::Option* spirv =
      command
          .add_option("--spirv", options.spirvCompiler, "Run from SPIR-V, which this shell command makes of its input")
          ->type_name("COMMAND");
  command.add_flag("--and-source", options.addsSource, "Add a column for loop from source")->needs(spirv);
  command.add_option("--without", options.ablations, "Add a column for loop without each of these optimisations")
      ->delimiter(',')
      ->type_name("NAME");
  command.add_flag("--in-process", options.inProcess, "Run a single column in this process, for gdb or perf");
  addOutput(command, options.output);
  return command;
}

CLI::App& addCompare(CLI::App& app, CompareOptions& options) {
  CLI::App& command = *app.add_subcommand("compare", "Time the kernels of any OpenCL program under each executor");
  addExecutors(command, options.executors, bench::kExecutors);
  addSeconds(command, "--time-limit", options.timeLimit, "Stop a run that takes longer (default: 300)");
  addProgram(command, options.program);
  addOutput(command, options.output);
  return command;
}

CLI::App& addRun(CLI::App& app, RunOptions& options) {
  CLI::App& command = *app.add_subcommand("run", "Run a program with Weft as its only OpenCL platform");
  command.add_option("--executor", options.executor, "How work-items run")->transform(oneOf(bench::kExecutors));
  addProgram(command, options.program);
  return command;
}

CLI::App& addCheck(CLI::App& app, CheckOptions& options) {
  CLI::App& command =
      *app.add_subcommand("check", "Run a program, and report overruns, races and divergent barriers in its kernels");
  command.add_flag("--strict", options.isStrict, "Also report racing writes that all write one value");
  addProgram(command, options.program);
  return command;
}

CLI::App& addExplain(CLI::App& app, ExplainOptions& options) {
  CLI::App& command = *app.add_subcommand("explain", "Say what the compiler makes of the kernels in a file");
  command.add_option("file", options.file, "OpenCL C source, or a SPIR-V module")->required()->check(CLI::ExistingFile);
  command.add_option("--kernel", options.kernel, "Only this kernel");
  command.add_option("--local", options.localSize, "The size of a work-group")
      ->type_name("X,Y,Z")
      ->delimiter(',')
      ->expected(1, 3)
      ->allow_extra_args(false)
      ->check(CLI::Range(1, 4096).description(""));
  command.add_flag("--ir", options.showsIr, "Show the vectorized LLVM IR");
  command.add_flag("--asm", options.showsAssembly, "Show the machine code");
  command.footer("Any other arguments after the file are build options, such as -D N=4.");
  command.allow_extras()->callback([&] {
    const std::vector<std::string> others = command.remaining();
    options.buildOptions.insert(options.buildOptions.begin(), others.begin(), others.end());
  });
  return command;
}

CLI::App& addReport(CLI::App& app, ReportOptions& options) {
  CLI::App& command = *app.add_subcommand("report", "Show saved results again, in any format");
  command.add_option("results", options.saved, "What --json wrote")->required()->check(CLI::ExistingFile);
  addOutput(command, options.output);
  return command;
}

CLI::App& addCache(CLI::App& app, CacheOptions& options) {
  CLI::App& command = *app.add_subcommand("cache", "Show, clear or complete the cache of compiled kernels");
  CLI::Option* clear = command.add_flag("--clear", options.clear, "Remove every entry");
  command.add_flag("--tune", options.tune, "Compile the full variants that earlier runs ended without")
      ->excludes(clear);
  return command;
}

int run(std::span<char*> arguments) {
  std::string commandLine = "weft";
  for (const char* argument : arguments.subspan(1)) {
    commandLine += " " + shellQuoted(argument);
  }
  // What follows "--" is the program's, to the letter, so the parser never sees it.
  const auto dashes = std::ranges::find(arguments, std::string_view("--"));
  const Program program{.command = {dashes == arguments.end() ? dashes : dashes + 1, arguments.end()}};

  CLI::App app("Weft, an OpenCL driver for multicore CPUs", "weft");
  app.set_version_flag("--version", "Weft " WEFT_VERSION);
  app.require_subcommand(0, 1);
  RunOptions runOptions{.program = program};
  CompareOptions compareOptions{.program = program};
  CheckOptions checkOptions{.program = program};
  ExplainOptions explainOptions{.buildOptions = program.command};
  BenchOptions benchOptions;
  ReportOptions reportOptions;
  CacheOptions cacheOptions;
  const std::vector<std::pair<CLI::App*, std::function<int()>>> actions{
      {app.add_subcommand("info", "Show the device, the settings, and whether the loader sees Weft"), runInfo},
      {&addRun(app, runOptions), [&] { return runProgram(runOptions); }},
      {&addCompare(app, compareOptions), [&] { return runCompare(compareOptions, commandLine); }},
      {&addBench(app, benchOptions), [&] { return runBench(benchOptions, commandLine); }},
      {&addCheck(app, checkOptions), [&] { return runCheck(checkOptions); }},
      {&addExplain(app, explainOptions), [&] { return runExplain(explainOptions); }},
      {&addReport(app, reportOptions), [&] { return runReport(reportOptions); }},
      {&addCache(app, cacheOptions), [&] { return runCache(cacheOptions); }},
  };
  app.footer(describeSettings);
  try {
    app.parse(dashes - arguments.begin(), arguments.data());
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kErrorStatus;
  }
  for (const auto& [command, action] : actions) {
    if (command->parsed()) {
      return action();
    }
  }
  std::cerr << app.help();
  return kErrorStatus;
}

}  // namespace
}  // namespace weft::cli

int main(int argc, char** argv) try {
  if (argc == 2 && std::string_view(argv[1]) == weft::bench::kWorkerCommand) {
    return weft::bench::serveTask();
  }
  return weft::cli::run(std::span(argv, argc));
} catch (const std::exception& error) {
  std::fflush(stdout);
  std::fprintf(stderr, "weft: %s\n", error.what());
  return weft::cli::kErrorStatus;
}
