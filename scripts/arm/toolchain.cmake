# Cross-compiles for 64-bit Arm Linux with Debian's g++, and runs the tests under qemu-user.
# The environment variable HC_ARM_LIBRARIES names the folder into which Debian's arm64 packages were unpacked.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)

set(HC_ARM_LIBRARIES $ENV{HC_ARM_LIBRARIES} CACHE PATH "The unpacked packages for arm64")
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES HC_ARM_LIBRARIES)
list(APPEND CMAKE_FIND_ROOT_PATH ${HC_ARM_LIBRARIES})
set(ENV{PKG_CONFIG_LIBDIR} ${HC_ARM_LIBRARIES}/usr/lib/aarch64-linux-gnu/pkgconfig)
set(ENV{PKG_CONFIG_SYSROOT_DIR} ${HC_ARM_LIBRARIES})
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
foreach(kind LIBRARY INCLUDE PACKAGE)
  set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()

set(arm_library_path ${HC_ARM_LIBRARIES}/usr/lib/aarch64-linux-gnu:${HC_ARM_LIBRARIES}/lib/aarch64-linux-gnu)
foreach(kind EXE SHARED MODULE)
  set(CMAKE_${kind}_LINKER_FLAGS_INIT -Wl,-rpath-link=${arm_library_path})
endforeach()
set(CMAKE_CROSSCOMPILING_EMULATOR env QEMU_SET_ENV=LD_LIBRARY_PATH=${arm_library_path} ${CMAKE_CURRENT_LIST_DIR}/emulate)
