add_executable(core glue.cpp)
target_link_libraries(core PRIVATE api embind)
set_target_properties(core PROPERTIES SUFFIX .mjs)
target_link_options(core PRIVATE
  -fwasm-exceptions -Wno-version-check
  -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web,worker,node -sFILESYSTEM=0
  -sDYNAMIC_EXECUTION=0 -sEMBIND_AOT # No eval, so that a strict content security policy is enough.
  -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sSTACK_SIZE=4MB)
