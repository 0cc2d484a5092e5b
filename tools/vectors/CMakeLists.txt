# A copy, so that all the tools are in the build folder.
configure_file(hc-vectors hc-vectors COPYONLY)
if(HC_INSTALL)
  install(PROGRAMS hc-vectors TYPE BIN)
endif()
