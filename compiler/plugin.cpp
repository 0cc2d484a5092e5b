// Registers hc's passes with clang and with opt.
#include "access_checks.hpp"
#include "array_references.hpp"
#include "callees.hpp"
#include "checked_copies.hpp"
#include "phase_rows.hpp"
#include "pipeline.hpp"
#include "source_marks.hpp"

namespace hc::compiler {
namespace {

struct mark_source_pass : PassInfoMixin<mark_source_pass> {
  static PreservedAnalyses run(Module& module, ModuleAnalysisManager& /*analyses*/) {
    const bool has_loops = module.getFunction(request_function) != nullptr;
    if (!has_loops && module.getFunction(check_request_function) == nullptr) return PreservedAnalyses::all();
    mark_accesses(module);
    if (has_loops) mark_waits(module);
    return PreservedAnalyses::none();
  }
};

struct checked_copies_pass : PassInfoMixin<checked_copies_pass> {
  static bool isRequired() { return true; }

  static PreservedAnalyses run(Module& module, ModuleAnalysisManager& analyses) {
    if (module.getFunction(check_request_function) == nullptr) return PreservedAnalyses::all();
    make_checked_copies(module, analyses.getResult<FunctionAnalysisManagerModuleProxy>(module).getManager());
    return PreservedAnalyses::none();
  }
};

struct drop_array_markers_pass : PassInfoMixin<drop_array_markers_pass> {
  static bool isRequired() { return true; }

  static PreservedAnalyses run(Module& module, ModuleAnalysisManager& /*analyses*/) {
    if (module.getFunction(array_marker_function) == nullptr) return PreservedAnalyses::all();
    drop_array_markers(module);
    return PreservedAnalyses::none();
  }
};

struct keep_rows_pass : PassInfoMixin<keep_rows_pass> {
  static PreservedAnalyses run(Loop& loop, LoopAnalysisManager& /*analyses*/,
                               LoopStandardAnalysisResults& results, LPMUpdater& /*updater*/) {
    keep_row_as_loop(loop, results.SE);
    return PreservedAnalyses::all();
  }
};

struct release_rows_pass : PassInfoMixin<release_rows_pass> {
  static PreservedAnalyses run(Function& function, FunctionAnalysisManager& analyses) {
    for_each(analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder(), release_row);
    return PreservedAnalyses::all();
  }
};

class kernel_pass : public PassInfoMixin<kernel_pass> {
 public:
  kernel_pass(PassBuilder& passes, StringRef printed_pass) : passes_(&passes), printed_pass_(printed_pass) {}

  /// A request that is left would be an error of the linker.
  static bool isRequired() { return true; }

  PreservedAnalyses run(Module& module, ModuleAnalysisManager& analyses) const {
    Function* const requested = module.getFunction(request_function);
    if (requested == nullptr) return PreservedAnalyses::all();
    FunctionAnalysisManager& of_functions =
        analyses.getResult<FunctionAnalysisManagerModuleProxy>(module).getManager();
    DenseMap<std::pair<Function*, Function*>, Function*> entries;
    while (!requested->use_empty()) {
      auto& call = cast<CallBase>(*requested->user_back());
      const kernel_request request(call);
      Function*& entry = entries[{request.item, request.fallback}];
      if (entry == nullptr) {
        toolkit tools(module, of_functions, *passes_, printed_pass_);
        entry = &compile_kernel(tools, request, remarks(call));
      }
      redirect_call(call, *entry);
    }
    for (Function& function : make_early_inc_range(module)) {
      if (function.getName().starts_with("hc.sync")) function.eraseFromParent();
    }
    forget_convergence(module);
    return PreservedAnalyses::none();
  }

 private:
  PassBuilder* passes_;
  std::string printed_pass_;
};

void add_kernel_passes(PassBuilder& passes, ModulePassManager& pipeline, StringRef printed_pass) {
  pipeline.addPass(checked_copies_pass());
  pipeline.addPass(kernel_pass(passes, printed_pass));
  pipeline.addPass(drop_array_markers_pass());
  // The fallbacks that are no longer called need not be vectorised.
  cantFail(passes.parsePassPipeline(pipeline, "globaldce"));
}

void register_passes(PassBuilder& passes) {
  passes.registerPipelineStartEPCallback(
      [](ModulePassManager& pipeline, OptimizationLevel /*level*/) { pipeline.addPass(mark_source_pass()); });
  passes.registerLateLoopOptimizationsEPCallback(
      [](LoopPassManager& pipeline, OptimizationLevel /*level*/) { pipeline.addPass(keep_rows_pass()); });
  passes.registerVectorizerStartEPCallback([](FunctionPassManager& pipeline, OptimizationLevel /*level*/) {
    pipeline.addPass(release_rows_pass());
  });
  passes.registerOptimizerEarlyEPCallback(
      [&passes](ModulePassManager& pipeline, auto... /*level_and_phase*/) {
        const char* const printed_pass = std::getenv("HC_DETAIL_PRINT_AFTER");
        add_kernel_passes(passes, pipeline, printed_pass != nullptr ? printed_pass : "");
      });
  // `opt -passes='hc<split-regions>'` prints the functions that the named pass makes.
  passes.registerPipelineParsingCallback([&passes](StringRef name, ModulePassManager& pipeline,
                                                   ArrayRef<PassBuilder::PipelineElement> /*inner*/) {
    if (!name.consume_front("hc<") || !name.consume_back(">")) return false;
    pipeline.addPass(mark_source_pass());
    add_kernel_passes(passes, pipeline, name);
    return true;
  });
}

}  // namespace
}  // namespace hc::compiler

extern "C" __attribute__((visibility("default"))) llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "hc", LLVM_VERSION_STRING, &hc::compiler::register_passes};
}
