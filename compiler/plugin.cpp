// Registers hc's passes with clang and opt.
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#if LLVM_VERSION_MAJOR >= 22
#include <llvm/Plugins/PassPlugin.h>
#else
#include <llvm/Passes/PassPlugin.h>
#endif

namespace {
using namespace llvm;
struct use_fallbacks : PassInfoMixin<use_fallbacks> {
  static PreservedAnalyses run(Module& module, ModuleAnalysisManager& /*analyses*/) {
    if (Function* marker = module.getFunction("hc_needs_compiler_plugin_1")) {
      for (User* user : make_early_inc_range(marker->users())) {
        auto* call = cast<CallBase>(user);
        SmallVector<Value*> arguments(call->arg_begin(), call->arg_begin() + 3);
        IRBuilder<> b(call);
        call->replaceAllUsesWith(b.CreateCall(cast<Function>(call->getArgOperand(4)), arguments));
        call->eraseFromParent();
      }
    }
    return PreservedAnalyses::none();
  }
};
}  // namespace

extern "C" __attribute__((visibility("default"))) llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "hc", "1", [](PassBuilder& builder) {
            builder.registerOptimizerEarlyEPCallback(
                [](ModulePassManager& passes, auto...) { passes.addPass(use_fallbacks()); });
          }};
}
