# Defines kmangle::static, kmangle::shared and kmangle::kmangle, for a build tree or an installed one.
function(kmangle_add_targets headers libraries soname_file soname system_libraries)
  add_library(kmangle::static STATIC IMPORTED ${ARGN})
  set_target_properties(kmangle::static PROPERTIES
    IMPORTED_LOCATION "${libraries}/libkmangle_c.a"
    INTERFACE_INCLUDE_DIRECTORIES "${headers}"
    INTERFACE_LINK_LIBRARIES "${system_libraries}")
  # Without this, a shared library or a program with ENABLE_EXPORTS would export Rust's runtime.
  if(NOT APPLE)
    target_link_options(kmangle::static INTERFACE "LINKER:--exclude-libs,libkmangle_c.a")
  endif()

  add_library(kmangle::shared SHARED IMPORTED ${ARGN})
  set_target_properties(kmangle::shared PROPERTIES
    IMPORTED_LOCATION "${libraries}/${soname_file}"
    IMPORTED_SONAME "${soname}"
    INTERFACE_INCLUDE_DIRECTORIES "${headers}")

  # kmangle.hpp needs it. A project that enables no C++ is not held to it.
  if(CMAKE_CXX_COMPILER_LOADED)
    set_property(TARGET kmangle::static kmangle::shared PROPERTY INTERFACE_COMPILE_FEATURES cxx_std_17)
  endif()

  add_library(kmangle::kmangle INTERFACE IMPORTED ${ARGN})
  if(BUILD_SHARED_LIBS)
    target_link_libraries(kmangle::kmangle INTERFACE kmangle::shared)
  else()
    target_link_libraries(kmangle::kmangle INTERFACE kmangle::static)
  endif()
endfunction()
