/* Joins the objects of a static libhc into one. A program then gets all of the runtime or none of it, including the files
   that only hold a constructor. Sections in groups, such as inline functions, stay apart for the last link to merge. */
SECTIONS {
  /* This tells hc's code from the program's, for runtime/queue/shutdown.cpp and hc-pack-module. */
  hc_runtime_code 0 : { INPUT_SECTION_FLAGS(!SHF_GROUP) *(.text .text.*) }

  /* hc's constructors run before the program's, as those of a shared library do. */
  .init_array.00102 0 : { INPUT_SECTION_FLAGS(!SHF_GROUP) *(.init_array) }
}
