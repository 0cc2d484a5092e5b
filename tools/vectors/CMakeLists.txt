if(HC_INSTALL)
  install(PROGRAMS hc-vectors TYPE BIN)
endif()
