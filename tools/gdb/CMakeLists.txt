# When gdb loads a library, it looks for a script with the library's path and "-gdb.py": first there, and then below its
# own auto-load folder. These scripts find the printers by a relative path, so an install can be moved.
set(script_name "$<TARGET_FILE_NAME:hc>-gdb.py")

# hc_generate_gdb_script(<the folder to write it to> <the folder of load.py, as the script sees it>)
function(hc_generate_gdb_script folder printers)
  file(GENERATE OUTPUT "${folder}/${script_name}" CONTENT "import os
import runpy

runpy.run_path(os.path.join(os.path.dirname(os.path.realpath(__file__)), r\"${printers}\", \"load.py\"))
")
endfunction()

hc_generate_gdb_script("$<TARGET_FILE_DIR:hc>" "${CMAKE_CURRENT_SOURCE_DIR}")
if(NOT HC_INSTALL)
  return()
endif()

install(DIRECTORY hc_printers DESTINATION ${CMAKE_INSTALL_DATADIR}/hc/gdb FILES_MATCHING PATTERN *.py PATTERN __pycache__ EXCLUDE)
install(FILES load.py DESTINATION ${CMAKE_INSTALL_DATADIR}/hc/gdb)

set(printers ${CMAKE_INSTALL_FULL_DATADIR}/hc/gdb)
cmake_path(RELATIVE_PATH printers BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR} OUTPUT_VARIABLE from_library)
hc_generate_gdb_script(${CMAKE_CURRENT_BINARY_DIR}/beside_library "${from_library}")

cmake_path(ABSOLUTE_PATH CMAKE_INSTALL_LIBDIR BASE_DIRECTORY /usr OUTPUT_VARIABLE system_libraries)
cmake_path(ABSOLUTE_PATH CMAKE_INSTALL_DATADIR BASE_DIRECTORY /usr OUTPUT_VARIABLE system_data)
set(trusted share/gdb/auto-load${system_libraries})
file(RELATIVE_PATH from_trusted /usr/${trusted} ${system_data}/hc/gdb)
hc_generate_gdb_script(${CMAKE_CURRENT_BINARY_DIR}/trusted "${from_trusted}")

# The system's gdb trusts only its own folder, and would refuse a script beside the library without looking further. The
# prefix is not known before the install, and cpack stages a package for /usr below a folder of its own.
install(CODE "
  if(CMAKE_INSTALL_PREFIX MATCHES [[^/usr/?$|/_CPack_Packages/.*/usr$]])
    set(hc_gdb_script [[trusted/${script_name}]])
    set(hc_gdb_folder [[${trusted}]])
  else()
    set(hc_gdb_script [[beside_library/${script_name}]])
    set(hc_gdb_folder [[${CMAKE_INSTALL_LIBDIR}]])
  endif()
  if(NOT IS_ABSOLUTE \"\${hc_gdb_folder}\")
    string(PREPEND hc_gdb_folder \"\${CMAKE_INSTALL_PREFIX}/\")
  endif()
  file(INSTALL \"${CMAKE_CURRENT_BINARY_DIR}/\${hc_gdb_script}\" DESTINATION \"\${hc_gdb_folder}\")")
